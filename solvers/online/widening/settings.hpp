#pragma once

#include <cstddef>
#include <vector>

#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench {

// Progressive widening: what has been visited N times may gain a child while it has at most
// factor × N^exponent. Entry i is the N that allows child i, counted from 0. There is none for a
// child that needs more than 2^24 visits, or for more than 1024 children.
std::vector<float> widening_schedule(double factor, double exponent);

struct WideningSettings : SearchSettings {
  std::vector<float> branch_openings;  // The schedule for an action's observations.
  std::size_t proposals = 1;

  static std::vector<OptionSpec> options();
  // Resolves each "auto". Throws a UsageError if the options do not suit the model.
  static WideningSettings from(Options& options, const Model& model, int threads);
};

// For a tree whose nodes are beliefs.
struct BeliefSettings : WideningSettings {
  static constexpr std::int64_t kMostParticles = 4096;

  std::size_t tips_each = 1;          // The most beliefs that one simulation makes.
  std::size_t belief_note_cells = 0;  // Stored with each belief, for the planner's own use.

  [[nodiscard]] std::size_t most_tips() const { return batch * tips_each; }
  // Throws a UsageError if the waves would not fit in memory.
  void require_room(const ModelInfo& info) const;
};

}  // namespace fogbench
