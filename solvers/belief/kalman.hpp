#pragma once

#include <span>
#include <vector>

#include "fogbench/domains/linear_gaussian.hpp"
#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// The exact belief of a LinearGaussian system (Kalman, 1960), in doubles.
class KalmanFilter {
 public:
  explicit KalmanFilter(const LinearGaussian& system);

  void update(RowView observation);

  [[nodiscard]] std::span<const double> mean() const { return mean_; }
  [[nodiscard]] double covariance(std::size_t row, std::size_t column) const {
    return covariance_[(column * mean_.size()) + row];
  }

 private:
  LinearGaussian system_;
  // Plain vectors keep Eigen, which is slow to compile, out of this header.
  std::vector<double> mean_;
  std::vector<double> covariance_;
};

}  // namespace fogbench
