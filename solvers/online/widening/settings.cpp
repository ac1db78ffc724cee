#include "fogbench/solvers/online/widening/settings.hpp"

#include <algorithm>
#include <cmath>

namespace fogbench {
namespace {

constexpr std::size_t kMostChildren = 1024;
constexpr double kMostVisits = 1 << 24;

}  // namespace

std::vector<float> widening_schedule(double factor, double exponent) {
  std::vector<float> schedule = {0};
  while (schedule.size() < kMostChildren) {
    const double ratio = static_cast<double>(schedule.size()) / factor;
    if (ratio > std::pow(kMostVisits, exponent)) break;
    schedule.push_back(ratio <= 1 ? 0 : static_cast<float>(std::pow(ratio, 1 / exponent)));
  }
  return schedule;
}

std::vector<OptionSpec> WideningSettings::options() {
  std::vector<OptionSpec> specs = SearchSettings::options();
  std::ranges::find(specs, "leaf", &OptionSpec::name)->fallback = Auto();
  std::ranges::find(specs, "depth", &OptionSpec::name)->help =
      "Steps in a simulation, rollout included; auto is the domain's";
  specs.insert(specs.end(),
               {real_option("k_observation", Auto(), 0.001, kMostChildren,
                            "An action with N visits gains a child while it has at most k N^alpha"),
                real_option("alpha_observation", Auto(), 0, 1, "That alpha; auto is the domain's"),
                real_option("k_action", Auto(), 0.001, kMostChildren,
                            "Likewise for the actions of a node, if they are continuous"),
                real_option("alpha_action", Auto(), 0, 1, "That alpha; auto is the domain's")});
  return specs;
}

WideningSettings WideningSettings::from(Options& options, const Model& model, int threads,
                                        const WideningDefaults& defaults) {
  options.resolve("leaf", defaults.leaf);
  if (defaults.exploration) options.resolve("exploration", *defaults.exploration);
  if (defaults.depth) options.resolve("depth", *defaults.depth);
  if (defaults.patience) options.resolve("patience", *defaults.patience);

  WideningSettings settings{
      SearchSettings::from(options, model, threads),
      widening_schedule(options.resolve("k_observation", defaults.k_observation),
                        options.resolve("alpha_observation", defaults.alpha_observation))};
  const double factor = options.resolve("k_action", defaults.k_action);
  const double exponent = options.resolve("alpha_action", defaults.alpha_action);
  if (!model.info().actions.discrete()) {
    settings.action_openings = widening_schedule(factor, exponent);
  }
  return settings;
}

}  // namespace fogbench
