#include "fogbench/bench/study/statistics.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <numeric>

namespace fogbench {

SampleMean::SampleMean(std::span<const double> sample)
    : count_(static_cast<double>(sample.size())) {
  if (sample.empty()) return;
  // Summed from the first value, equal values have a variance of exactly 0.
  double offsets = 0;
  for (const double value : sample) offsets += value - sample.front();
  mean_ = sample.front() + (offsets / count_);
  if (count_ < 2) return;

  double squares = 0;
  double cubes = 0;
  for (const double value : sample) {
    const double gap = value - mean_;
    squares += gap * gap;
    cubes += gap * gap * gap;
  }
  variance_ = squares / (count_ - 1) / count_;
  if (count_ > 2 && squares > 0) lean_ = cubes / squares / (count_ - 2);
}

Estimate SampleMean::estimate(double miss_chance) const {
  if (!std::isfinite(variance_)) return {.value = mean_};
  const double t =
      boost::math::quantile(complement(boost::math::students_t(count_ - 1), miss_chance / 2));
  // The root of reach^2 = t^2 (variance + lean * reach).
  const auto reach = [&](double lean) {
    const double shift = t * t * std::max(lean, 0.0) / 2;
    return shift + std::sqrt((shift * shift) + (t * t * variance_));
  };
  return {mean_, std::sqrt(variance_), mean_ - reach(-lean_), mean_ + reach(lean_)};
}

double SampleMean::p_value() const {
  if (!std::isfinite(variance_)) return kUnknown;
  if (variance_ == 0) return mean_ == 0 ? 1 : std::exp2(1 - count_);
  const double score = std::abs(mean_) / std::sqrt(variance_ + std::max(-lean_ * mean_, 0.0));
  return 2 * cdf(complement(boost::math::students_t(count_ - 1), score));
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
