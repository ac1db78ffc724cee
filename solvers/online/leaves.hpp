#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/options.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench {

// Estimates what states at the edge of a tree are worth.
class LeafEstimator {
 public:
  struct Settings {
    PolicyId policy = kLegalPolicy;
    std::optional<BoundId> bound = std::nullopt;  // Used in place of a rollout.
    // Leaf-parallel search: each member rolls out from every leaf, and the returns are averaged.
    Team* team = nullptr;
  };

  static OptionSpec rollout_option();
  static OptionSpec leaf_option();
  // Resolves those two. Throws a UsageError if the model has no such policy or bound.
  static Settings settings_from(Options& options, const Model& model);

  LeafEstimator(const Model& model, const Settings& settings, std::size_t most_leaves);

  // Fills batch.returns, and gives the model steps taken.
  std::uint64_t estimate(const RolloutBatch& batch, std::size_t count, const Noise& noise);

  [[nodiscard]] int estimates_per_leaf() const { return static_cast<int>(steps_.size()); }
  // The most threads in one call since this was last asked.
  int take_threads_used();

 private:
  const Model* model_;
  Settings settings_;
  RealBuffer returns_;                // A column for each member.
  std::vector<std::uint64_t> steps_;  // Likewise.
  int threads_used_ = 1;
};

}  // namespace fogbench
