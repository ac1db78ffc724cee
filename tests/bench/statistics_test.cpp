#include "fogbench/bench/study/statistics.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <boost/math/special_functions/erf.hpp>
#include <numbers>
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
  EXPECT_GT(estimate.high, 2.4599);  // The 4.6 skews them.
  EXPECT_NEAR(SampleMean(hours).p_value(), 0.002833, 1e-6);
}

TEST(Statistics, ClaimNoMoreThanTheSampleShows) {
  EXPECT_TRUE(std::isnan(estimate_mean({}).value));
  const Estimate one = estimate_mean(std::vector{3.0});
  EXPECT_EQ(one.value, 3);
  EXPECT_TRUE(std::isnan(one.low));
}

TEST(Statistics, ARareOutcomeGetsWilsonsLimit) {
  // For 5 successes in 1,000, Wilson's score interval ends at 0.01165, and Student's at 0.00938.
  std::vector<double> sample(1000);
  std::fill_n(sample.begin(), 5, 1);
  EXPECT_NEAR(estimate_mean(sample).high, 0.01165, 1e-4);
}

TEST(Statistics, AnIntervalReachesZeroAtItsPValue) {
  for (const std::vector<double>& sample : {std::vector<double>{1, 2, 2, 3, 9}, {4, 5, 5, 6, -2}}) {
    const SampleMean mean(sample);
    EXPECT_NEAR(mean.estimate(mean.p_value()).low, 0, 1e-9);
  }
  EXPECT_EQ(SampleMean(std::vector(9, 0.0)).p_value(), 1);
  EXPECT_EQ(SampleMean(std::vector(3, 0.1)).p_value(), 0.25);  // Three heads, or three tails.
}

// Returns whose true mean is 0, from a uniform number.
struct Skewed {
  const char* name;
  int episodes;
  double (*draw)(double unit);
  double least_coverage;
};

double exponential(double unit) { return std::log1p(-unit) + 1; }
double lognormal(double unit) {
  using Fast = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return std::exp(std::numbers::sqrt2 * boost::math::erf_inv((2 * unit) - 1, Fast())) -
         std::exp(0.5);
}
// As in Tiger: most episodes differ a little, and 3% lose 110.
double rare_disaster(double unit) { return (10 * unit) - (unit < 0.03 ? 110 : 0) - 1.7; }
double uniform(double unit) { return unit - 0.5; }

TEST(Statistics, IntervalsCoverTheMeanOfSkewedReturns) {
  constexpr int kTrials = 10000;
  for (const Skewed& returns : {Skewed{"uniform", 30, uniform, 0.945},
                                {"exponential", 30, exponential, 0.945},
                                {"exponential", 100, exponential, 0.945},
                                {"lognormal", 30, lognormal, 0.92},
                                {"lognormal", 100, lognormal, 0.945},
                                {"rare disaster", 100, rare_disaster, 0.945},
                                {"rare disaster", 300, rare_disaster, 0.945}}) {
    double covered = 0;
    double covered_by_student = 0;
    std::vector<double> sample(returns.episodes);
    for (int trial = 0; trial < kTrials; ++trial) {
      for (std::size_t index = 0; index < sample.size(); ++index) {
        sample[index] = returns.draw(Stream(trial).child(index).unit());
      }
      const auto [mean, error, low, high] = estimate_mean(sample);
      if (low <= 0 && 0 <= high) covered += 1.0 / kTrials;
      if (std::abs(mean) <= std::min(mean - low, high - mean)) covered_by_student += 1.0 / kTrials;
    }
    const std::string found = fmt::format("{}, {} episodes: {:.3f}; Student's {:.3f}", returns.name,
                                          returns.episodes, covered, covered_by_student);
    fmt::print("{}\n", found);
    EXPECT_GE(covered, returns.least_coverage) << found;
    EXPECT_LE(covered, 0.98) << found;
  }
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
