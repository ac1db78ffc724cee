#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "fogbench/bench/study/player.hpp"

namespace fogbench {

// The value that a sweep gave one option of a cell.
struct SweptOption {
  enum class Of : std::uint8_t { kDomain, kSolver, kBelief };
  Of of;
  std::string name;
  OptionValue value;
};

// Named returns that a domain's plot shows as level lines, such as published ones.
using Marks = std::vector<std::pair<std::string, double>>;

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
  // If a sweep made the cell: its values, and the labels before those were added to them.
  std::vector<SweptOption> swept = {};
  std::string unswept_domain_label = {};
  std::string unswept_solver_label = {};
  Marks marks = {};

  // Fills in the labels that are empty.
  void give_labels();
  // Such as "pomcp on tag at 10ms with 2 threads".
  [[nodiscard]] std::string name() const;
};

struct Study {
  std::uint64_t seed = 0;
  // A step that takes longer fails its episode. 0: a generous limit that grows with the budget.
  int timeout_seconds = 0;
  std::filesystem::path base_folder = ".";  // Paths in the settings start here.
  std::vector<int> pinned_cpus;  // For Team::pin_members; episodes then run one at a time.
  bool traced = false;           // Workers record every step.

  // Throws a UsageError if the cell is there already, or takes the study past a limit.
  void add(StudyCell cell);
  [[nodiscard]] const std::vector<StudyCell>& cells() const { return cells_; }

 private:
  std::vector<StudyCell> cells_;
  std::int64_t episodes_ = 0;
  // To find a cell that comes twice, by what it plays and by how it is shown.
  std::set<std::vector<std::string>> settings_;
  std::set<std::vector<std::string>> labels_;
};

// Throws a UsageError if a study may not have so many.
void require_few_cells(std::size_t count);

// Puts `origin` before the message of any UsageError that the action throws.
void with_origin(const std::string& origin, const std::function<void()>& action);

// Builds each cell once, in a child process, and returns the manifest's list of them. Throws a
// UsageError for a bad name or option, or for parts that do not fit.
Json resolve_cells(const Study& study);

}  // namespace fogbench
