#include <gtest/gtest.h>

#include "fogbench/domains/rules_model.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

// One step, which pays `pay` times the action's number.
struct Ladder {
  int actions;
  float pay;

  [[nodiscard]] Facts facts() const { return {.action_count = actions, .observation_count = 1}; }
  static int initial(Draws<>& /*draw*/) { return 0; }
  Outcome<> step(int& /*state*/, int action, Draws<>& /*draw*/) const {
    return {0, pay * static_cast<float>(action), true};
  }
};

// After i backups the published rule draws an action in proportion to exp(eta × i × Q).
TEST(Vopp, DrawsActionsAsThePublishedRuleDoes) {
  Agent agent(make_model(Ladder{3, 0.25F}), "vopp:batch=1000,eta=2");
  const Decision decision = agent.start("5000sims").decide();
  ASSERT_EQ(decision.root.size(), 3U);
  for (const ActionValue& arm : decision.root) {
    double expected = 0;
    for (int backups = 0; backups < 5; ++backups) {
      const double ratio = std::exp(2 * backups * 0.25);
      expected += 1000 * std::pow(ratio, arm.action) / (1 + ratio + (ratio * ratio));
    }
    EXPECT_NEAR(static_cast<double>(arm.visits), expected, 5);
    EXPECT_FLOAT_EQ(arm.value, 0.25F * static_cast<float>(arm.action));
  }
  EXPECT_EQ(decision.action, Row{2});
}

TEST(Vopp, NarrowBatchesReachEveryActionOnceWhileThoseTriedAreBad) {
  Agent agent(make_model(Ladder{3001, -1}), "vopp:batch=37");
  const Decision decision = agent.start("37000sims").decide();
  EXPECT_EQ(decision.action, Row{0});
  EXPECT_EQ(root_visits(decision), 37'000U);
  EXPECT_EQ(std::ranges::adjacent_find(decision.root, {}, &ActionValue::action),
            decision.root.end());
}

// Three steps of Tiger are worth 2.3098: listen twice, and open a door if the two agree.
TEST(Vopp, FindsTheValueOfThreeStepsOfTiger) {
  for (const std::string options : {"luck=shared", "luck=independent", "tolerance=0"}) {
    Agent agent("tiger", "vopp:batch=20000,eta=0.2,beta=9," + options);
    const Decision decision = agent.start("1e6sims", 0, 3).decide();
    EXPECT_EQ(decision.action, Row{0}) << options;
    EXPECT_NEAR(decision.root.front().value, 2.3098, 0.15) << options;
  }
}

TEST(Vopp, GoesOneLevelDeeperAtEachSquare) {
  Agent agent("rocksample:size=15", "vopp:batch=100,leaf=east");
  EXPECT_EQ(agent.start("1000sims").decide().effort.model_steps,
            100U * (1 + (3 * 2) + (5 * 3) + 4));
}

TEST(Vopp, PlaysALegalActionWhenItSearchesThemAll) {
  Agent agent("mars:size=5,rocks=2", "vopp:actions=all");
  for (const char* budget : {"1sims", "500sims"}) {
    EXPECT_GT(agent.start(budget).play().steps, 4);
  }
}

TEST(Vopp, StopsWithAnActionWhenItsMemoryIsFull) {
  Agent agent("mars:size=50", "vopp:memory=1");
  Episode episode = agent.start("1e6sims");
  const Decision decision = episode.decide();
  EXPECT_EQ(decision.stop_reason, StopReason::kMemory);
  EXPECT_FALSE(decision.root.empty());
  EXPECT_NO_THROW(episode.act(decision.action));
}

}  // namespace
}  // namespace fogbench
