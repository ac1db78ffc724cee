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

// The interval is Student's t. One value gives only a mean.
Estimate estimate_mean(std::span<const double> sample);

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
