#pragma once

// Finding one episode in a result folder.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fogbench/bench/study/player.hpp"
#include "fogbench/bench/study/results.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench {

// Whatever is left unset fits any cell.
struct EpisodeChoice {
  std::string episode = "0";  // A number, "worst" or "best".
  std::int64_t cell = -1;
  std::string domain;  // These two are labels or texts.
  std::string solver;
  std::optional<Budget> budget;
  int threads = 0;
};

struct RecordedEpisode {
  std::string name;  // Of its cell.
  Setting setting;
  Budget budget;
  TraceOrigin origin;
  CellTally::Outcome outcome;
  std::shared_ptr<const Json> manifest;
  std::shared_ptr<const Json> resolved;
  std::string build;

  // Throws a UsageError, which lists what there is, unless exactly one cell fits and has the row.
  static RecordedEpisode find(const std::filesystem::path& folder, const EpisodeChoice& choice);

  // Loads the study's plug-ins and moves to the folder that its paths start from.
  [[nodiscard]] Player make_player() const;

  [[nodiscard]] bool repeatable() const;
  // How this build and this player differ from those that played the episode, a sentence for each.
  [[nodiscard]] std::vector<std::string> changes_since(const Player& player) const;
};

}  // namespace fogbench
