#include "fogbench/bench/study/statistics.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace fogbench {

Estimate estimate_mean(std::span<const double> sample) {
  if (sample.empty()) return {};
  const auto count = static_cast<double>(sample.size());
  const double mean = std::accumulate(sample.begin(), sample.end(), 0.0) / count;
  if (sample.size() == 1) return {.value = mean};

  double squares = 0;
  for (const double value : sample) squares += (value - mean) * (value - mean);
  const double error = std::sqrt(squares / (count - 1) / count);
  const double reach = error * boost::math::quantile(boost::math::students_t(count - 1), 0.975);
  return {mean, error, mean - reach, mean + reach};
}

Estimate estimate_median(std::vector<double> sample) {
  if (sample.empty()) return {};
  std::ranges::sort(sample);
  const std::size_t count = sample.size();
  Estimate estimate{.value = std::midpoint(sample[(count - 1) / 2], sample[count / 2])};
  // Each value falls below the true median with chance 1/2.
  const boost::math::binomial below(static_cast<double>(count), 0.5);
  for (std::size_t rank = 0; boost::math::cdf(below, rank) <= 0.025; ++rank) {
    estimate.low = sample[rank];
    estimate.high = sample[count - 1 - rank];
  }
  return estimate;
}

}  // namespace fogbench
