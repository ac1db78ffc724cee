// The options of guided search, and its root policy.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fogbench/solvers/learnt/guidance/guided_search.hpp"

namespace fogbench::learnt {

std::vector<double> RootPolicy::chances(std::span<const ActionValue> root) const {
  std::vector<double> weights;
  for (const ActionValue& action : root) {
    weights.push_back((z_q * action.value) + (z_n * std::log(static_cast<double>(action.visits))));
  }
  const double highest = std::ranges::max(weights);
  for (double& weight : weights) weight = std::exp(weight - highest);
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= sum;
  return weights;
}

std::vector<OptionSpec> GuidedSettings::options() {
  std::vector<OptionSpec> specs = SearchSettings::options();
  const auto named = [&](std::string_view name) -> OptionSpec& {
    return *std::ranges::find(specs, name, &OptionSpec::name);
  };
  named("parallel") = choice_option("parallel", Auto(), {"none", "root"},
                                    "One thread, or a tree each; auto is root on several threads");
  named("batch").fallback = std::int64_t{16};
  named("exploration").help = "The weight of the prior, against values scaled from 0 to 1";
  named("rollout").help = "Unguided: the domain's rollout policy; auto is its best";
  named("leaf").help = "Unguided: what a leaf is worth, `rollout` or a bound of the domain";
  std::erase_if(specs, [](const OptionSpec& spec) {
    return spec.name == "patience" || spec.name == "expand_after";
  });
  specs.insert(
      specs.end(),
      {integer_option(
           "particles", Auto(), 2, kMostParticles,
           "Particles in each belief of the tree; auto is as in training, or 32 unguided")
           .tuned_within(4),
       integer_option("outcomes", Auto(), 1, 64,
                      "The most beliefs that follow an action: one for each observation, or else "
                      "this many drawn; auto is 4")
           .tuned(1, 16),
       real_option("spread", 0.25, 0, 1, "The share of the root's prior that is uniform").tuned(),
       real_option("z_q", 4.0, 0, 1e6,
                   "An action's chance at the root goes as exp(z_q Q) visits^z_n")
           .tuned(0.1, 10),
       real_option("z_n", 1.0, 0, 1e6, "That z_n").tuned(0, 2)});
  return specs;
}

GuidedSettings GuidedSettings::from(Options& options, const Model& model, int threads,
                                    bool guided) {
  const bool several = threads > 1 || options.get<std::int64_t>("interleave") > 1;
  options.resolve<std::string>("parallel", several ? "root" : "none");
  options.resolve("exploration", 1.0);
  GuidedSettings settings;
  static_cast<SearchSettings&>(settings) = SearchSettings::from(options, model, threads);
  settings.particles = options.resolve<std::int64_t>("particles", guided ? 256 : 32);
  settings.tips_each = options.resolve<std::int64_t>("outcomes", 4);
  settings.steps_each = guided ? 1 : settings.depth * static_cast<int>(settings.tips_each);
  settings.branch_openings.assign(settings.tips_each, 0);
  settings.belief_note_cells = 1 + model.info().actions.count;
  settings.spread = static_cast<float>(options.get<double>("spread"));
  settings.root_policy = {options.get<double>("z_q"), options.get<double>("z_n")};
  settings.require_room(model.info());
  return settings;
}

}  // namespace fogbench::learnt
