#pragma once

// Tree search over beliefs, guided by a policy and a value, after BetaZero (Moss and others, 2024).
// A simulation takes the action of greatest
//   Q / (the tree's range of Q) + c × prior × sqrt(visits of the node + 1) / (its own visits + 1),
// and ends at an untried one, whose new beliefs the guide values. Without a guide the prior is
// uniform, and the domain's rollouts or bound give the value.

#include <memory>
#include <span>
#include <vector>

#include "fogbench/solvers/learnt/guidance/guide.hpp"
#include "fogbench/solvers/online/widening/settings.hpp"

namespace fogbench::learnt {

// What a search concludes: chances in proportion to exp(z_q × Q) × visits^z_n.
struct RootPolicy {
  double z_q = 1;
  double z_n = 1;

  // One for each entry of `root`.
  [[nodiscard]] std::vector<double> chances(std::span<const ActionValue> root) const;
};

struct GuidedSettings : BeliefSettings {
  float spread = 0;  // The share of the root's prior that is uniform.
  RootPolicy root_policy;

  static std::vector<OptionSpec> options();
  // Resolves each "auto". Throws a UsageError if the options do not suit the model.
  static GuidedSettings from(Options& options, const Model& model, int threads, bool guided);
};

// It plays the likeliest action of the root policy. With a null `make_guide` it is unguided.
std::unique_ptr<PacedSearch> make_guided_search(const Model& model, const GuidedSettings& settings,
                                                const MakeGuide& make_guide);

}  // namespace fogbench::learnt
