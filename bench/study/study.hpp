#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "fogbench/bench/study/player.hpp"

namespace fogbench {

// One line of the results: a setting under a budget, for some episodes.
struct StudyCell {
  Setting setting;
  Budget budget;
  std::int64_t episodes = 0;
  // For tables and plots. Empty: the text in the setting.
  std::string domain_label = {};
  std::string solver_label = {};
  // "FILE:LINE: " for messages, if they come from a file.
  std::string domain_origin = {};
  std::string solver_origin = {};

  // Such as "pomcp on tag at 10ms with 2 threads".
  [[nodiscard]] std::string name() const;
};

struct Study {
  std::uint64_t seed = 0;
  // A step that takes longer fails its episode. 0: a generous limit that grows with the budget.
  int timeout_seconds = 0;
  std::filesystem::path base_folder = ".";  // Paths in the settings start here.
  std::vector<int> pinned_cpus;  // For Team::pin_members; episodes then run one at a time.

  // Throws a UsageError if the cell is there already, or takes the study past a limit.
  void add(StudyCell cell);
  [[nodiscard]] const std::vector<StudyCell>& cells() const { return cells_; }

 private:
  std::vector<StudyCell> cells_;
  std::int64_t episodes_ = 0;
};

// Builds each cell once, in a child process, and returns the manifest's list of them. Throws a
// UsageError for a bad name or option, or for parts that do not fit.
Json resolve_cells(const Study& study);

}  // namespace fogbench
