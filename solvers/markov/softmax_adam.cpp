#include "fogbench/solvers/markov/softmax_adam.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <numeric>

namespace fogbench::markov {
namespace {

auto array_of(Numbers& numbers) { return Eigen::ArrayXd::Map(numbers.data(), std::ssize(numbers)); }

}  // namespace

SoftmaxAdam::SoftmaxAdam(Numbers logits, int width, double step)
    : logits_(std::move(logits)),
      width_(width),
      step_(step),
      chances_(logits_.size()),
      means_(logits_.size()),
      squares_(logits_.size()) {
  refresh();
}

void SoftmaxAdam::refresh() {
  // Far enough down to count as never, and short of the slow subnormal numbers.
  constexpr double kLowestLogit = -60;
  for (auto row = logits_.begin(); row != logits_.end(); row += width_) {
    const double top = *std::max_element(row, row + width_);
    for (int k = 0; k < width_; ++k) row[k] = std::max(row[k] - top, kLowestLogit);
  }
  // Eigen rounds differently in the scalar head that an unaligned start would get.
  const Eigen::ArrayXd powers = array_of(logits_).exp();
  for (Eigen::Index first = 0; first < powers.size(); first += width_) {
    const double* row = &powers[first];
    const double scale = 1 / std::reduce(row, row + width_);
    for (int k = 0; k < width_; ++k) chances_[first + k] = scale * row[k];
  }
}

void SoftmaxAdam::climb(Numbers& gradient) {
  constexpr double kMeanKept = 0.9;
  constexpr double kSquareKept = 0.999;
  constexpr double kEpsilon = 1e-8;
  for (std::size_t first = 0; first < gradient.size(); first += width_) {
    double* row = &gradient[first];
    const double mean = std::transform_reduce(row, row + width_, &chances_[first], 0.0);
    for (int k = 0; k < width_; ++k) row[k] = chances_[first + k] * (row[k] - mean);
  }
  const double reach = step_ / (1 - (mean_start_ *= kMeanKept));
  const double spread = 1 / (1 - (square_start_ *= kSquareKept));
  // An average of zeros would sink into the subnormal numbers and stay there.
  constexpr double kTiny = 1e-100;
  mean_start_ = std::max(mean_start_, kTiny);
  for (std::size_t k = 0; k < gradient.size(); ++k) {
    const double slope = gradient[k] + kTiny;
    means_[k] += (1 - kMeanKept) * (slope - means_[k]);
    squares_[k] += (1 - kSquareKept) * ((slope * slope) - squares_[k]);
    logits_[k] += reach * means_[k] / (std::sqrt(spread * squares_[k]) + kEpsilon);
  }
  refresh();
}

}  // namespace fogbench::markov
