#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fogbench/solvers/markov/evaluation.hpp"

namespace fogbench::markov {

struct TraceSettings {
  std::optional<Over> over = std::nullopt;        // States, if the first line has one.
  std::optional<double> discount = std::nullopt;  // The trace's own, or else 1.
  double lambda = 0;
  std::optional<double> step = std::nullopt;  // Adds online TD(λ) with this step.
  // Reads only this cell of a study. Without it, a trace of several cells is refused.
  std::optional<std::uint64_t> cell = std::nullopt;
};

struct TraceEvaluation {
  Over over = Over::kStates;
  double discount = 1;
  std::vector<std::string> names;  // Of the keys, in the order met.
  std::vector<Batch> batches;
  std::optional<OnlineTd> online;
  std::uint64_t episodes = 0;
  std::uint64_t cut_episodes = 0;  // Stopped by a horizon.
  std::uint64_t steps = 0;
};

// Streams the file, and calls `after_episode` as each ends. Throws a UsageError that names a bad
// line.
TraceEvaluation evaluate_trace(const std::filesystem::path& file, const TraceSettings& settings,
                               const std::function<void(const TraceEvaluation&)>& after_episode);

}  // namespace fogbench::markov
