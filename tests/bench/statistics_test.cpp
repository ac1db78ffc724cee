#include "fogbench/bench/study/statistics.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "fogbench/kernels/stream.hpp"

namespace fogbench {
namespace {

TEST(Statistics, MatchStudentsSleepData) {
  // The paired differences in Student (1908), whose 95% interval is 0.70 to 2.46.
  const std::vector<double> hours = {1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4};
  const Estimate estimate = estimate_mean(hours);
  EXPECT_NEAR(estimate.value, 1.58, 1e-12);
  EXPECT_NEAR(estimate.low, 0.7001, 1e-4);
  EXPECT_NEAR(estimate.high, 2.4599, 1e-4);
}

TEST(Statistics, ClaimNoMoreThanTheSampleShows) {
  EXPECT_TRUE(std::isnan(estimate_mean({}).value));
  const Estimate one = estimate_mean(std::vector{3.0});
  EXPECT_EQ(one.value, 3);
  EXPECT_TRUE(std::isnan(one.low));
}

TEST(Statistics, IntervalsCoverTheMeanOfSkewedReturns) {
  constexpr int kTrials = 4000;
  int covered = 0;
  std::vector<double> sample(100);
  for (int trial = 0; trial < kTrials; ++trial) {
    for (std::size_t index = 0; index < sample.size(); ++index) {
      sample[index] = std::log1p(-Stream(trial).child(index).unit());  // Exponential, mean -1.
    }
    const Estimate estimate = estimate_mean(sample);
    if (estimate.low <= -1 && -1 <= estimate.high) ++covered;
  }
  EXPECT_NEAR(static_cast<double>(covered) / kTrials, 0.95, 0.02);
}

TEST(Statistics, MedianIntervalsMatchTheSignTestsTable) {
  // Of 20 values, the table takes the 6th to the 15th; of 6, the whole range; of 5, nothing.
  std::vector<double> sample(20);
  std::iota(sample.rbegin(), sample.rend(), 1);
  const Estimate of_twenty = estimate_median(sample);
  EXPECT_EQ(of_twenty.value, 10.5);
  EXPECT_EQ(of_twenty.low, 6);
  EXPECT_EQ(of_twenty.high, 15);
  EXPECT_EQ(estimate_median({1, 2, 3, 4, 5, 6}).high, 6);
  EXPECT_TRUE(std::isnan(estimate_median({1, 2, 3, 4, 5}).high));
}

TEST(Statistics, QuantilesAreNearestRanks) {
  std::vector<int> sample(100);
  std::iota(sample.rbegin(), sample.rend(), 1);
  EXPECT_EQ(quantile(sample, 0.99), 99);
  EXPECT_EQ(quantile(sample, 0.5), 50);
  EXPECT_EQ(quantile(std::vector{7}, 0.99), 7);
}

}  // namespace
}  // namespace fogbench
