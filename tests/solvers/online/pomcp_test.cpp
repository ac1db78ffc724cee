#include <gtest/gtest.h>

#include "fogbench/domains/rules_model.hpp"
#include "fogbench/kernels/error.hpp"
#include "names.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

class PomcpScheme : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(All, PomcpScheme,
                         testing::Values("pomcp", "pomcp:batch=1",
                                         "pomcp:parallel=root,interleave=3",
                                         "pomcp:parallel=tree,interleave=8",
                                         "pomcp:parallel=locked,interleave=2"),
                         test_name);

// Listen until one side leads by two hearings, then open the other door.
TEST_P(PomcpScheme, FindsTigersOptimalActions) {
  const Row listen = {0};
  const Row heard_left = {0};
  Agent agent("tiger", GetParam());
  for (std::uint64_t seed = 0; seed < 2; ++seed) {
    agent.belief().reset({}, Stream(seed));
    for (const Cell optimal : {0, 0, 2, 2}) {
      const Decision decision = agent.solver().decide({agent.belief(), {}, {}, 90},
                                                      Budget::parse("30000sims"), Stream(seed));
      EXPECT_EQ(decision.action, Row{optimal});
      agent.belief().update({listen, heard_left, {}}, Stream(seed).child(optimal));
    }
  }
}

TEST_P(PomcpScheme, SpendsACountedBudgetExactly) {
  Agent agent("rocksample", GetParam());
  for (const std::uint64_t simulations : {1, 7, 1000, 20'001}) {
    const Decision decision = agent.start(std::to_string(simulations) + "sims").decide();
    EXPECT_EQ(decision.effort.simulations, simulations);
    EXPECT_EQ(root_visits(decision), simulations);
    EXPECT_EQ(decision.stop_reason, StopReason::kSimulations);
  }
  const Decision decision = agent.start("100000steps").decide();
  EXPECT_LE(decision.effort.model_steps, 100'000);
  EXPECT_GT(decision.effort.model_steps, 99'000);
}

// Every step pays the same, whatever the action.
struct Treadmill {
  float pay;
  static Facts facts() { return {.discount = 0.5, .action_count = 6, .observation_count = 40}; }
  static int initial(Draws<>& /*draw*/) { return 0; }
  Outcome<> step(int& /*state*/, int /*action*/, Draws<>& draw) const {
    return {draw.choice(40), pay, false};
  }
};

TEST_P(PomcpScheme, NoSimulationRunsPastTheHorizon) {
  Agent agent(make_model(Treadmill{8}), GetParam());
  const Decision decision = agent.start("20000sims", 0, 3).decide();
  EXPECT_EQ(decision.effort.model_steps, 3 * 20'000);
  for (const ActionValue& action : decision.root) EXPECT_NEAR(action.value, 8 + 4 + 2, 1e-4);
}

TEST(Pomcp, ARolloutGoesOnToTheDepthHoweverShallowTheTree) {
  Agent agent(make_model(Treadmill{1}), "pomcp:depth=25");
  EXPECT_EQ(agent.start("10sims").decide().effort.model_steps, 250);
}

TEST(Pomcp, WavesSpreadAsWidelyWhenEveryReturnIsNegative) {
  for (const float pay : {100.0F, -100.0F}) {
    Agent agent(make_model(Treadmill{pay}), "pomcp");
    const Decision decision = agent.start("300sims").decide();
    ASSERT_EQ(decision.root.size(), 6);
    for (const ActionValue& action : decision.root) EXPECT_NEAR(action.visits, 50, 4);
  }
}

TEST(Pomcp, FindsEachChildAmongManyObservations) {
  Agent agent(make_model(Treadmill{1}), "pomcp:expand_after=0");
  EXPECT_EQ(agent.start("20000sims", 0, 2).decide().effort.nodes, 6 * 40);
}

TEST(Pomcp, AFullArenaStopsGrowthAndNotTheSearch) {
  Agent agent("rocksample", "pomcp:memory=1");
  const Decision decision = agent.start("60000sims").decide();
  EXPECT_EQ(decision.effort.full_arenas, 1);
  EXPECT_LE(decision.effort.tree_bytes, 1 << 20);
  EXPECT_EQ(root_visits(decision), 60'000);
}

// Tiger's rollout policy never opens a door, which must not stop the tree from doing so.
TEST(Pomcp, TriesActionsThatTheRolloutPolicyNeverWould) {
  EXPECT_EQ(Agent("tiger", "pomcp:patience=100").start("90sims").decide().root.size(), 1);
  EXPECT_EQ(Agent("tiger", "pomcp:patience=100").start("200sims").decide().root.size(), 3);
}

TEST(Pomcp, BeatsTheRolloutPolicyOnRockSample) {
  Agent agent("rocksample", "pomcp");
  double total = 0;
  for (std::uint64_t index = 0; index < 30; ++index) {
    total += agent.start("500sims", index).play().discounted_return;
  }
  EXPECT_GT(total / 30, 16);  // Published: 9.46 without a tree, and 21.4 at best.
}

TEST(Pomcp, RefusesOptionsThatDoNotSuit) {
  EXPECT_THROW(Agent("tiger", "pomcp:rollout=east"), UsageError);
  EXPECT_THROW(Agent("tiger", "pomcp:leaf=nothing"), UsageError);
  EXPECT_THROW(Agent("tiger", "pomcp:interleave=4", 2), UsageError);
  EXPECT_THROW(Agent("linear-gaussian", "pomcp"), UsageError);
}

}  // namespace
}  // namespace fogbench
