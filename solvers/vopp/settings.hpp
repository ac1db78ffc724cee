#pragma once

#include <optional>
#include <vector>

#include "fogbench/domains/options.hpp"
#include "fogbench/solvers/online/leaves.hpp"
#include "fogbench/solvers/vopp/preferences.hpp"

namespace fogbench::vopp {

inline constexpr std::size_t kWidestBatch = std::size_t{1} << 20;

struct Settings {
  std::optional<std::size_t> batch;  // If none, that which fits `iterations` in the budget.
  int iterations = 1;
  double depth_scale = 1;
  double depth_power = 0.5;
  int depth = 1;
  std::optional<PolicyId> offered;  // The policy whose actions a node has; if none, it has all.
  bool shares_luck = false;
  Preferences::Settings preferences;
  LeafEstimator::Settings leaves;
  std::size_t tree_bytes = 0;
  int threads = 1;

  static std::vector<OptionSpec> options();
  // Resolves each "auto" among them. Throws a UsageError if they do not suit the model.
  static Settings from(Options& options, const Model& model, int threads);

  // The levels of the tree that an iteration goes down, where a simulation has `limit` steps.
  [[nodiscard]] int levels(int iteration, int limit) const;
};

}  // namespace fogbench::vopp
