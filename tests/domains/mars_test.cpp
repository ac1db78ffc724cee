#include <gtest/gtest.h>

#include "domains/driver.hpp"
#include "fogbench/domains/rocksample/rules.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::rocksample {
namespace {

// One good rock at (1,1), so six actions a rover.
constexpr const char* kOneRock = "mars:size=5,layout=1:1";
Cell joint(int first, int second) { return first + (6 * second); }
Row rovers_at(Cell x0, Cell y0, Cell x1, Cell y1) {
  return {x0, y0, x1, y1, 1U << kFirstCheck, 0, 0};
}

TEST(Mars, HasThePublishedSizesAndStarts) {
  for (const auto& [size, actions] : {std::pair{11, 256}, {15, 400}, {20, 625}, {50, 3025}}) {
    Driver driver("mars:size=" + std::to_string(size));
    EXPECT_EQ(driver.info().actions.count, actions);
    EXPECT_EQ(driver.info().varies_by_episode, size != 11);
    Row start = driver.start();
    start.resize(4);
    EXPECT_EQ(start, (Row{0, as_word((size / 2) + 1), 0, as_word((size / 2) - 1)}));
  }
}

TEST(Mars, BothGoingEastEarnTheDerivedValue) {
  Driver driver("mars:size=20");
  EXPECT_NEAR(driver.mean_return("east", 20), 14.44, 0.005);
  EXPECT_NEAR(driver.value("east", driver.start()), 14.44, 0.005);
}

TEST(Mars, RoverZeroIsResolvedFirst) {
  Driver driver(kOneRock);
  const Row on_rock = rovers_at(1, 1, 1, 1);
  EXPECT_EQ(driver.step(on_rock, joint(kSample, kSample)).reward, 0);
  EXPECT_EQ(driver.step(on_rock, joint(kSample, kFirstCheck)).observation, 3U * kSeesBad);
  const Cell look_then_take = joint(kFirstCheck, kSample);
  const auto step = driver.step(on_rock, look_then_take);
  EXPECT_EQ(step.reward, 10);
  EXPECT_EQ(step.observation, as_word(+kSeesGood));
  EXPECT_EQ(driver.likelihood(step.state, look_then_take, kSeesGood), 1);
}

TEST(Mars, ARoverThatHasLeftIsInert) {
  Driver driver(kOneRock);
  const auto one_left = driver.step(rovers_at(4, 0, 3, 0), joint(kEast, kEast));
  EXPECT_EQ(one_left.reward, 10);
  EXPECT_FALSE(one_left.terminal);
  EXPECT_FLOAT_EQ(driver.value("east", one_left.state), 10);
  for (int action = 0; action <= kFirstCheck; ++action) {
    const auto last = driver.step(one_left.state, joint(action, kEast));
    EXPECT_EQ(last.reward, 10);
    EXPECT_EQ(last.observation, 0U);
    EXPECT_TRUE(last.terminal);
  }
}

TEST(Mars, TheSensorsErrIndependently) {
  Driver driver("mars:size=30,layout=1:1");
  const Row state = rovers_at(21, 1, 1, 21);  // At 20 cells, each is truthful three times in four.
  const Cell checks = joint(kFirstCheck, kFirstCheck);
  const Cell split = kSeesGood + (3 * kSeesBad);
  EXPECT_NEAR(driver.likelihood(driver.step(state, checks).state, checks, split), 0.1875, 1e-5);
  const auto disagree = [&](const auto& step) { return step.observation == split; };
  EXPECT_NEAR(driver.frequency(state, checks, disagree), 0.1875, 0.03);
}

constexpr const char* kVoppRock = "mars:size=5,layout=1:1,variant=vopp";
constexpr double kGamma = 0.983;

TEST(Mars, VoppScoresEveryRewardOneStepLate) {
  Driver driver("mars:size=20,variant=vopp");
  EXPECT_EQ(driver.info().horizon, 91);
  EXPECT_NEAR(driver.mean_return("east", 20), 14.19, 0.005);
  EXPECT_NEAR(driver.value("east", driver.start()), 14.19, 0.005);
}

TEST(Mars, UnderVoppChecksFollowSamples) {
  Driver driver(kVoppRock);
  const Cell look_and_take = joint(kFirstCheck, kSample);
  const auto step = driver.step(rovers_at(1, 1, 1, 1), look_and_take);
  EXPECT_EQ(step.observation, as_word(+kSeesBad));
  EXPECT_EQ(driver.likelihood(step.state, look_and_take, kSeesBad), 1);
}

TEST(Mars, UnderVoppNoRockLiesOnAStart) {
  Driver driver("mars:size=3,rocks=7,variant=vopp");
  EXPECT_NEAR(driver.step(driver.start(), kSample + (12 * kSample)).reward, -200 * kGamma, 1e-3);
  EXPECT_THROW(Driver("mars:size=3,rocks=8,variant=vopp"), UsageError);
}

TEST(Mars, VoppsHeuristicIsAsItsCodeHasIt) {
  Driver driver(kVoppRock);
  const auto guess = [&](const Row& state) { return driver.value("vopp", state) / kGamma; };
  const auto prize = [](int steps) { return 12 * std::pow(kGamma, steps); };
  const Row apart = rovers_at(1, 1, 4, 3);
  EXPECT_NEAR(guess(apart), prize(1) + prize(5), 1e-4);
  EXPECT_NEAR(guess(rovers_at(1, 1, 1, 1)), 12, 1e-4);
  EXPECT_NEAR(guess(rovers_at(0, 0, 5, 0)), prize(2), 1e-4);
  EXPECT_NEAR(guess(driver.step(apart, joint(kFirstCheck, kFirstCheck)).state),
              prize(1) + prize(5) - 3, 1e-4);
  EXPECT_NEAR(guess(driver.step(apart, joint(kSample, kNorth)).state),
              10 * (std::pow(kGamma, 3) + 1), 1e-4);
}

TEST(Mars, ADetourChangesOneRoversAction) {
  Driver driver(kOneRock);
  Row set(driver.info().actions.set_width());
  const Row visible = {2, 1, 3, 3};
  driver.model().action_sets(driver.model().policy("detour"),
                             {repeated(visible), repeated(Row(driver.info().history_width))},
                             single(set), 1);
  // Rover 0 heads west for the rock, and rover 1 east for the exit. Neither has a rock to sample.
  for (int action = 0; action < 36; ++action) {
    const int first = action % 6;
    const int second = action / 6;
    EXPECT_EQ(((set[action / 32] >> (action % 32)) & 1U) != 0,
              (first == kWest || second == kEast) && first != kSample && second != kSample)
        << action;
  }
}

TEST(Mars, LegalSetsAreTheProductOfTheRoversOwn) {
  Driver driver("mars:size=50,layout_seed=1");
  const Buffer states = driver.starts(20);
  Buffer sets(driver.info().actions.set_width(), 20);
  const Row blank(driver.info().history_width);
  driver.model().action_sets(kLegalPolicy, driver.model().known(states.view(), repeated(blank)),
                             sets.view(), 20);
  const auto legal = [](int action) { return action != kWest && action != kSample; };
  const Row set = sets.view().row(19);
  for (int action = 0; action < 32 * std::ssize(set); ++action) {
    ASSERT_EQ(((set[action / 32] >> (action % 32)) & 1U) != 0,
              action < 3025 && legal(action % 55) && legal(action / 55))
        << action;
  }
}

}  // namespace
}  // namespace fogbench::rocksample
