// Multi-objective Tiger (after Roijers, Whiteson and Oliehoek, 2015): the treasure is one
// objective, and the tiger and the cost of listening are one or two more.

#include "fogbench/domains/objectives/splitting.hpp"
#include "fogbench/domains/objectives/weighting.hpp"

namespace fogbench {
namespace {

std::shared_ptr<const Model> make_mo_tiger(Options& options, Stream /*layout*/) {
  const std::shared_ptr<const Model> tiger = Domain("tiger").model();
  const auto last = static_cast<int>(options.get<std::int64_t>("objectives")) - 1;
  ModelInfo info = tiger->info();
  info.discount = options.get<double>("discount");
  // Opening a door at every step earns 5 and loses 50, on average.
  const double steps = 1 / (1 - info.discount);
  info.reward_parts = {{"treasure", {0, 5 * steps}}, {"cost", {-55 * steps, 0}}};
  if (last == 2) {
    info.reward_parts.back().name = "tiger";
    info.reward_parts.push_back({"listening", {-1.1 * steps, 0}});
  }
  return split_reward(tiger, info, [last](const auto& action, const auto& reward) {
    return select(action == 0, last, select(reward > 0.0F, 0, 1));
  });
}

const Registered<DomainEntry> kMoTiger(with_weights({
    .about = {.name = "mo-tiger",
              .summary = "Tiger, with the treasure and the costs as separate objectives",
              .options = {integer_option("objectives", 2, 2, 3,
                                         "With 3, the tiger and listening count apart"),
                          real_option("discount", 0.95, 0, 0.999, "For all objectives")},
              .examples = {"objectives=3,weights=0.5/0.3/0.2"}},
    .make = make_mo_tiger,
}));

}  // namespace
}  // namespace fogbench
