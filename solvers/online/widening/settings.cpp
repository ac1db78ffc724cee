#include "fogbench/solvers/online/widening/settings.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/kernels/memory.hpp"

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
  specs.insert(specs.end(),
               {real_option("k_observation", Auto(), 0.001, kMostChildren,
                            "An action with N visits gains a child while it has at most k N^alpha")
                    .tuned_within(4),
                real_option("alpha_observation", Auto(), 0, 1, "That alpha; auto is the domain's")
                    .tuned(0, 0.5),
                integer_option("proposals", 1, 1, 1024,
                               "Below the root, a node's first continuous action is the draw, of "
                               "this many, that earns most at once")
                    .tuned(1, 64),
                real_option("k_action", Auto(), 0.001, kMostChildren,
                            "Likewise for the actions of a node, if they are continuous")
                    .tuned_within(4),
                real_option("alpha_action", Auto(), 0, 1, "That alpha; auto is the domain's")
                    .tuned(0, 0.5)});
  return specs;
}

WideningSettings WideningSettings::from(Options& options, const Model& model, int threads) {
  WideningSettings settings{SearchSettings::from(options, model, threads),
                            widening_schedule(options.resolve("k_observation", 5.0),
                                              options.resolve("alpha_observation", 0.1))};
  const double factor = options.resolve("k_action", 20.0);
  const double exponent = options.resolve("alpha_action", 0.05);
  if (!model.info().actions.discrete()) {
    settings.action_openings = widening_schedule(factor, exponent);
    settings.proposals = options.get<std::int64_t>("proposals");
    settings.note_cells = settings.proposals > 1 ? 1 : 0;
  }
  return settings;
}

void BeliefSettings::require_room(const ModelInfo& info) const {
  const std::size_t cells = (2 * info.state_width) + info.history_width + info.actions.width +
                            info.observations.width + 5;
  require_memory(static_cast<double>(workers * most_tips() * particles * cells * sizeof(Cell)),
                 "waves of this `batch` and these `particles`");
}

}  // namespace fogbench
