#include <gtest/gtest.h>

#include "first_search.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench::scenario {
namespace {

// Neither planner's luck depends on the thread, so both have one optimum however it is reached.
TEST(ScenarioConcurrency, ThreadsConvergeToTheSerialValue) {
  const auto tiger = Domain("tiger").model();
  for (const char* planner : {"despot:stop=closed,scenarios=300,lower=trivial,upper=trivial",
                              "despot:stop=closed,lambda=0.01,lower=preferred,upper=trivial",
                              "adaops:stop=closed,particles=50,lower=trivial,upper=trivial"}) {
    const Searched serial = first_search(*tiger, planner, "1e6sims", 7);
    const Searched shared = first_search(*tiger, planner, "1e6sims", 7, 4);
    EXPECT_EQ(shared.decision.stop_reason, StopReason::kConverged) << planner;
    EXPECT_NEAR(shared.bounds.lower, serial.bounds.lower, 1e-3) << planner;
  }
}

TEST(ScenarioConcurrency, ThreadsSpendACountedBudgetExactly) {
  const auto model = Domain("rocksample").model();
  for (const char* planner : {"despot:stop=closed", "adaops:stop=closed,particles=30"}) {
    const Effort effort = first_search(*model, planner, "403sims", 90, 4).decision.effort;
    EXPECT_EQ(effort.simulations, 403) << planner;
    EXPECT_EQ(effort.nodes + effort.wasted_nodes, 403) << planner;
  }
}

TEST(ScenarioConcurrency, NoTighteningIsLost) {
  constexpr int kRounds = 20000;
  Estimate estimate({0, 1e6}, 1e6);
  Team(2).run(2, [&](std::size_t task, int /*member*/) {
    for (int round = 1; round <= kRounds; ++round) {
      const auto step = static_cast<float>(round);
      estimate.enter();
      estimate.tighten(task == 0 ? Interval{step, 1e6} : Interval{0, 1e6F - step}, 1e6F - step);
      estimate.leave();
    }
  });
  EXPECT_EQ(estimate.bounds(), (Interval{kRounds, 1e6 - kRounds}));
  EXPECT_EQ(estimate.ceiling(), 1e6 - kRounds);
  EXPECT_EQ(estimate.visits(), 2 * kRounds);
  EXPECT_EQ(estimate.crowding(), 0);
}

}  // namespace
}  // namespace fogbench::scenario
