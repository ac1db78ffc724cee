#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/options.hpp"

namespace fogbench::scenario {

// A lane's place in a batch, and a count of lanes, each fit in 16 bits.
inline constexpr std::int64_t kMostParticles = 65'535;

// Where the first value of a new belief comes from.
struct BoundSource {
  enum class Kind : std::uint8_t {
    kTrivial,  // The extreme reward at every step.
    kStates,   // A value for each state.
    kSets,     // A value for each state and action, with one action for the whole belief.
    kRollout,  // A rollout policy of the domain.
    kMode,     // A rollout that takes the MDP action of each group's commonest state.
  };
  Kind kind = Kind::kTrivial;
  std::size_t id = 0;  // A BoundId, a TabularBound or a PolicyId.
  // For kTrivial: the extreme reward, and whether going on would be more extreme than ending.
  float reward = 0;
  bool accrues = false;

  [[nodiscard]] bool rolls_out() const { return kind == Kind::kRollout || kind == Kind::kMode; }
};

struct Settings {
  BoundSource lower;
  BoundSource upper;
  PolicyId offered = kLegalPolicy;  // Its actions are those that a node has.
  int depth = 1;
  int rollout_depth = 1;
  float xi = 0;
  bool stops_when_decided = true;
  std::size_t tree_bytes = 0;
  int threads = 1;

  // The planner sets these.
  std::size_t most_particles = 1;
  float lambda = 0;
  bool backs_up_at_once = false;  // After each expansion, rather than after each trial.

  // A planner's own options, followed by those that both have.
  static std::vector<OptionSpec> options(std::vector<OptionSpec> own);
  // Resolves each "auto" among the latter, and computes the tables that the bounds need.
  // Throws a UsageError if they do not suit the model.
  static Settings from(Options& options, const Model& model, int threads);
};

}  // namespace fogbench::scenario
