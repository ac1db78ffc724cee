#include "fogbench/kernels/ucb.hpp"

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {
namespace {

TEST(Tally, MeanIsStillRightAfter2To26ReturnsNearMinus100) {
  constexpr std::uint32_t kReturns = 1U << 26;
  Tally tally;
  double sum = 0;
  for (std::uint32_t index = 0; index < kReturns; ++index) {
    // The returns improve late, as a search's do. A mean rounded to nearest would miss it.
    const double value =
        -105 + ((index * 0x9e3779b9U) * 0x1p-32 * 10) + (index > kReturns / 2 ? 2 : 0);
    tally = tally.plus(value, 1);
    sum += value;
  }
  EXPECT_EQ(tally.count, kReturns);
  EXPECT_NEAR(tally.mean, sum / kReturns, 0.02);
}

TEST(Tally, IgnoresWhatItHeldBeforeItsFirstReturn) {
  EXPECT_EQ((Tally{kNeverOpens, 0}.plus(-7, 2).mean), -3.5F);
  EXPECT_EQ((Tally{kNeverOpens, 0}.plus(10'000, 5000).mean), 2.0F);
}

struct Bandit {
  explicit Bandit(std::size_t arms)
      : count(arms), started(arms + kWidestLanes), tallies(arms + kWidestLanes) {}

  std::uint32_t choose(std::uint32_t visits, std::uint64_t turn) const {
    return choose_arm({started.data(), tallies.data(), count}, visits,
                      10 * exploration_scale(visits), Stream(turn).bits());
  }

  std::size_t count;
  Row started;
  std::vector<Tally> tallies;
};

TEST(Ucb, ChoosesTheTextbookAction) {
  for (std::uint64_t trial = 0; trial < 300; ++trial) {
    Bandit bandit(1 + (trial % 70));
    std::vector<double> scores;
    for (std::size_t arm = 0; arm < bandit.count; ++arm) {
      const Stream random = Stream(trial).child(arm);
      bandit.started[arm] = 1 + (random.bits() % 40);
      bandit.tallies[arm] = {static_cast<float>((20 * random.unit()) - 30), bandit.started[arm]};
      scores.push_back(bandit.tallies[arm].mean +
                       (10 * std::sqrt(std::log(901) / bandit.started[arm])));
    }
    EXPECT_NEAR(scores[bandit.choose(900, trial)], std::ranges::max(scores), 0.02);
  }
}

TEST(Ucb, TriesOpenActionsFirstInAnyOrderAndClosedOnesNever) {
  Bandit bandit(20);
  bandit.started[0] = 1;
  bandit.tallies[0] = {1e6, 1};
  bandit.tallies[3].mean = kNeverOpens;
  bandit.tallies[19].mean = 50;
  for (const std::uint32_t visits : {49, 50}) {
    std::set<std::uint32_t> chosen;
    for (std::uint64_t turn = 0; turn < 1000; ++turn) chosen.insert(bandit.choose(visits, turn));
    EXPECT_EQ(chosen.size(), visits == 50 ? 18 : 17);
    EXPECT_FALSE(chosen.contains(0) || chosen.contains(3));
    EXPECT_EQ(chosen.contains(19), visits == 50);
  }
}

// How a wave of 64 spreads over a node where some actions have returns and the others have none.
Row spread_of_wave(float shift) {
  Bandit bandit(8);
  for (std::uint32_t arm = 0; arm < 5; ++arm) {
    bandit.started[arm] = 4;
    bandit.tallies[arm] = {shift + (0.37F * static_cast<float>(arm)), 4};
  }
  for (std::uint32_t lane = 0; lane < 64; ++lane) ++bandit.started[bandit.choose(20 + lane, lane)];
  return {bandit.started.begin(), bandit.started.begin() + 8};
}

TEST(Ucb, MakingEveryReturnNegativeDoesNotNarrowAWave) {
  const Row positive = spread_of_wave(100);
  const Row negative = spread_of_wave(-100);
  for (std::size_t arm = 0; arm < 8; ++arm) {
    EXPECT_NEAR(negative[arm], positive[arm], 1);
    EXPECT_NEAR(negative[arm], 84 / 8.0, 4);
  }
}

}  // namespace
}  // namespace fogbench
