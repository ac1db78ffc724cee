// Multi-objective RockSample: what the rocks earn against the reward for leaving. The discount sets
// the two against each other. The instance is Asmar and Kochenderfer's, whose checks cost 1.

#include "fogbench/domains/objectives/splitting.hpp"
#include "fogbench/domains/objectives/weighting.hpp"
#include "fogbench/domains/rocksample/rules.hpp"

namespace fogbench::rocksample {
namespace {

std::shared_ptr<const Model> make_mo_rocksample(Options& options, Stream /*layout*/) {
  const std::shared_ptr<const Model> whole = Domain("rocksample:variant=rs-ak10").model();
  const bool checks_apart = options.get<std::int64_t>("objectives") == 3;
  ModelInfo info = whole->info();
  info.reward_parts = {{"rocks", {-10, 30}}, {"exit", {0, 10}}};
  if (checks_apart) info.reward_parts.push_back({"checks", {-20, 0}});
  return split_reward(whole, info, [=](const auto& action, const auto& /*reward*/) {
    return select(action < kSample, 1, select(action == kSample, 0, checks_apart ? 2 : 0));
  });
}

const Registered<DomainEntry> kMoRockSample(with_weights({
    .about = {.name = "mo-rocksample",
              .summary = "RockSample(8,4), with the rocks and the exit as separate objectives",
              .options = {integer_option("objectives", 2, 2, 3,
                                         "With 3, the cost of checks counts apart")}},
    .make = make_mo_rocksample,
}));

}  // namespace
}  // namespace fogbench::rocksample
