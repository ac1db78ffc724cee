#include "fogbench/kernels/resampling.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fogbench/kernels/ancestors.hpp"
#include "fogbench/kernels/kld.hpp"
#include "property.hpp"

namespace fogbench {
namespace {

constexpr float kNoWeight = -HUGE_VALF;

class Population {
 public:
  explicit Population(std::vector<float> logs) : logs_(std::move(logs)) {
    for (std::size_t block = 0; block < block_count(logs_.size()); ++block) {
      blocks_.push_back(weigh_block(block_of(std::span(logs_), block)));
    }
  }

  // Log weights spread evenly over a range, with every seventh particle impossible.
  static Population random(std::size_t count, double range, std::uint64_t seed) {
    std::vector<float> logs(count);
    for (std::size_t index = 0; index < count; ++index) {
      logs[index] = index % 7 == 6 ? kNoWeight : range * Stream(seed).child(index).unit();
    }
    return Population(std::move(logs));
  }

  // The offspring that each particle is due, in doubles.
  [[nodiscard]] std::vector<double> due(std::size_t offspring) const {
    const double heaviest = std::ranges::max(logs_);
    std::vector<double> shares(logs_.size());
    std::ranges::transform(logs_, shares.begin(), [&](float x) { return std::exp(x - heaviest); });
    const double sum = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share *= static_cast<double>(offspring) / sum;
    return shares;
  }

  // Also checks that every offspring is made exactly once.
  [[nodiscard]] Row offspring(Resampler resampler, std::size_t count, std::uint64_t seed) const {
    Row children(logs_.size());
    std::size_t made = 0;
    Team team(1);
    resample(resampler, {logs_, blocks_}, count, Stream(seed), team, [&](const Brood& brood) {
      EXPECT_EQ(brood.first, made);
      made += brood.ancestors.size();
      for (const Cell ancestor : brood.ancestors)
        ++children.at((brood.block * kBlockSize) + ancestor);
    });
    EXPECT_EQ(made, count);
    return children;
  }

  [[nodiscard]] TotalWeight total() const { return total_weight(blocks_); }

 private:
  std::vector<float> logs_;
  std::vector<BlockWeight> blocks_;
};

class EachResampler : public testing::TestWithParam<int> {
 protected:
  static Resampler resampler() { return static_cast<Resampler>(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(All, EachResampler, testing::Range(0, 4), [](const auto& tested) {
  return std::string(kResamplerNames[tested.param]);
});

TEST_P(EachResampler, IsUnbiased) {
  check_property(12, [] {
    constexpr int kRounds = 150;
    const auto count = *rc::gen::element<std::size_t>(1, 5, 33, 700, 2049, 4500);
    const auto offspring = *rc::gen::element<std::size_t>(1, 17, count, 5000);
    const Population population =
        Population::random(count, *rc::gen::element(0.0, 2.0, 30.0), *rc::gen::inRange(0, 1000));
    const std::vector<double> due = population.due(offspring);
    std::vector<double> excess(count);
    for (int round = 0; round < kRounds; ++round) {
      const Row children = population.offspring(resampler(), offspring, round);
      for (std::size_t index = 0; index < count; ++index)
        excess[index] += children[index] - due[index];
    }
    // Each particle, and each run from the first, within the spread of independent draws.
    double run_excess = 0;
    double run_due = 0;
    for (std::size_t index = 0; index < count; ++index) {
      RC_ASSERT(due[index] > 0 || excess[index] == 0);
      RC_ASSERT(std::abs(excess[index]) < (5 * std::sqrt(kRounds * due[index])) + 4);
      run_excess += excess[index];
      run_due += due[index];
      RC_ASSERT(std::abs(run_excess) < (5 * std::sqrt(kRounds * run_due)) + 4);
    }
  });
}

TEST_P(EachResampler, GivesAllToTheOnlyParticleWithWeight) {
  for (const std::size_t only : {0, 2047, 2048, 9999}) {
    std::vector<float> logs(10'000, kNoWeight);
    logs[only] = -1e30F;
    EXPECT_EQ(Population(logs).offspring(resampler(), 10'000, only)[only], 10'000);
  }
}

TEST_P(EachResampler, KeepsWeightsTooSmallForADouble) {
  const Row children =
      Population({-5000, -5000 + std::log(3.0F), -5200}).offspring(resampler(), 40'000, 1);
  EXPECT_NEAR(children[0], 10'000, 400);
  EXPECT_EQ(children[2], 0);
}

TEST(Resampling, EvenWeightsGiveOneCopyEach) {
  for (const Resampler resampler :
       {Resampler::kSystematic, Resampler::kStratified, Resampler::kResidual}) {
    EXPECT_EQ(Population(std::vector<float>(7001, -3)).offspring(resampler, 7001, 2), Row(7001, 1));
  }
}

TEST(Resampling, MultinomialDrawsAreIndependent) {
  const Row children =
      Population(std::vector<float>(100'000)).offspring(Resampler::kMultinomial, 100'000, 3);
  EXPECT_NEAR(std::ranges::count(children, 0), 100'000 / std::numbers::e, 500);
}

TEST(Resampling, SystematicCountsAreWithinOneAtTenMillion) {
  constexpr std::size_t kCount = 10'000'000;
  const Population population = Population::random(kCount, 12, 4);
  const std::vector<double> due = population.due(kCount);
  const Row children = population.offspring(Resampler::kSystematic, kCount, 5);
  double worst = 0;
  for (std::size_t index = 0; index < kCount; ++index) {
    worst = std::max(worst, std::abs(children[index] - due[index]));
  }
  EXPECT_LE(worst, 1);
}

TEST(Resampling, WeightsThatStopShortOfTheLastPointStayInRange) {
  std::array<std::int32_t, 3 * kWidestLanes> starts = {0, 1, 2};
  std::array<Cell, 3 * kWidestLanes> ancestors{};
  ancestors_from_starts(std::span(starts).first(3), 0, 5, ancestors.data());
  EXPECT_EQ(Row(ancestors.begin(), ancestors.begin() + 5), (Row{0, 1, 2, 2, 2}));
}

TEST(Weights, EffectiveSizeIsThatOfTheDefinition) {
  const Population population = Population::random(5000, 6, 6);
  const std::vector<double> shares = population.due(1);
  const double squares = std::transform_reduce(shares.begin(), shares.end(), shares.begin(), 0.0);
  EXPECT_NEAR(population.total().effective_size * squares, 1, 1e-5);
}

TEST(Weights, NotANumberIsNoWeightAndInfinityIsFinite) {
  std::array<float, 4> logs = {std::nanf(""), HUGE_VALF, 0, 0};
  const Row excluded = {0, 0, 0, 1};
  combine_log_weights(logs, nullptr, 0, excluded.data());
  EXPECT_EQ(logs[0], kNoWeight);
  EXPECT_TRUE(std::isfinite(logs[1]));
  EXPECT_EQ(logs[3], kNoWeight);
}

// Half the 95% quantiles of chi-square, by Wilson and Hilferty. With the probability in place of
// its normal quantile, the first would be 0.92.
TEST(Kld, MatchesTheChiSquareQuantiles) {
  EXPECT_NEAR(kld_particles(2, 1, 0.95), 1.873, 1e-3);
  EXPECT_NEAR(kld_particles(10, 1, 0.95), 8.451, 1e-3);
  EXPECT_NEAR(kld_particles(77, 0.1, 0.95), 486.74, 1e-2);
  EXPECT_EQ(kld_particles(1, 0.1, 0.95), kld_particles(2, 0.1, 0.95));
}

TEST(Kld, CountsDistinctBins) {
  BinCounter counter(4000);
  Row bins(4000);
  for (Cell index = 0; index < bins.size(); ++index) bins[index] = (index % 50) * 1024;
  counter.add(bins);
  EXPECT_EQ(counter.take(), 50);
  EXPECT_EQ(counter.take(), 0);
}

}  // namespace
}  // namespace fogbench
