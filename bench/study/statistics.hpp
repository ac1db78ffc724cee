#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

namespace fogbench {

// Stands for a statistic that the sample is too small for. It is null in JSON.
inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

// A statistic, with its standard error and the ends of its 95% interval.
struct Estimate {
  double value = kUnknown;
  double standard_error = kUnknown;
  double low = kUnknown;
  double high = kUnknown;
};

// The chance that an interval misses, or that any of a family of intervals does.
inline constexpr double kMissChance = 0.05;

// What a sample says about its mean.
//
// Student's t interval is too short on the side of a long tail: a sample with too few of the rare
// values has both a wrong mean and a small variance. So on that side the variance is taken where
// the interval ends, to first order in the third moment. For a proportion that gives Wilson's
// (1927) limit. The other side is Student's.
class SampleMean {
 public:
  // If any value is NaN, nothing is known.
  explicit SampleMean(std::span<const double> sample);

  // One value gives only a mean.
  [[nodiscard]] Estimate estimate(double miss_chance = kMissChance) const;

  // Two-sided, against a mean of 0: the miss chance at which the interval just reaches 0. Values
  // that are all equal have no spread to judge by, and get the sign test's.
  [[nodiscard]] double p_value() const;

 private:
  double count_;
  double mean_ = kUnknown;
  double variance_ = kUnknown;  // Of the mean.
  double lean_ = 0;             // What that variance gains as the true mean rises by 1.
};

inline Estimate estimate_mean(std::span<const double> sample) {
  return SampleMean(sample).estimate();
}

// The interval lies between two of the values, and assumes nothing of their distribution. Fewer
// than six cannot give 95%, and so give only a median. There is no standard error.
Estimate estimate_median(std::vector<double> sample);

// The smallest value that at least `fraction` of the sample does not exceed.
template <class Number>
double quantile(std::vector<Number> sample, double fraction) {
  if (sample.empty()) return kUnknown;
  // The slack keeps 0.99 * 100 from being rounded up past 99.
  const double rank = std::ceil((fraction * static_cast<double>(sample.size())) - 1e-6);
  const auto place = sample.begin() + static_cast<std::ptrdiff_t>(std::max(rank, 1.0) - 1);
  std::nth_element(sample.begin(), place, sample.end());
  return static_cast<double>(*place);
}

}  // namespace fogbench
