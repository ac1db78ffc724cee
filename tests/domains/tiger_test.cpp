#include <gtest/gtest.h>

#include "domains/driver.hpp"

namespace fogbench {
namespace {

enum : Cell { kListen, kOpenLeft, kOpenRight };
const Row kTigerLeft = {0};

TEST(Tiger, PaysAndHearsAsPublished) {
  Driver tiger("tiger");
  EXPECT_EQ(tiger.step(kTigerLeft, kListen).reward, -1);
  EXPECT_EQ(tiger.step(kTigerLeft, kOpenLeft).reward, -100);
  EXPECT_EQ(tiger.step(kTigerLeft, kOpenRight).reward, 10);
  EXPECT_NEAR(tiger.likelihood(kTigerLeft, kListen, 0), 0.85, 1e-6);
  EXPECT_NEAR(tiger.likelihood(kTigerLeft, kOpenLeft, 0), 0.5, 1e-6);
  const auto stays = [](const Driver::Step& step) { return step.state == kTigerLeft; };
  EXPECT_EQ(tiger.frequency(kTigerLeft, kListen, stays), 1);
  EXPECT_NEAR(tiger.frequency(kTigerLeft, kOpenRight, stays), 0.5, 0.03);
}

// Listen until one side leads by two hearings, then open the other door.
TEST(Tiger, TheOptimalPolicyEarnsItsKnownValueOverNinetySteps) {
  constexpr int kEpisodes = 10'000;
  Driver tiger("tiger");
  double total = 0;
  for (int episode = 0; episode < kEpisodes; ++episode) {
    Row state = tiger.start();
    int lead = 0;
    double weight = 1;
    for (int time = 0; time < 90; ++time, weight *= 0.95) {
      const Cell action = std::abs(lead) < 2 ? kListen : (lead > 0 ? kOpenLeft : kOpenRight);
      Driver::Step step = tiger.step(std::move(state), action);
      lead = action == kListen ? lead + (step.observation == 1 ? 1 : -1) : 0;
      total += weight * step.reward;
      state = std::move(step.state);
    }
  }
  EXPECT_NEAR(total / kEpisodes, 19.157, 1.0);
}

}  // namespace
}  // namespace fogbench
