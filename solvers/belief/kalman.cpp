#include "fogbench/solvers/belief/kalman.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <bit>
#include <cmath>

namespace fogbench {

KalmanFilter::KalmanFilter(const LinearGaussian& system)
    : system_(system), mean_(system.dimension), covariance_(system.dimension * system.dimension) {
  for (std::size_t i = 0; i < system.dimension; ++i) {
    covariance_[i * (system.dimension + 1)] = std::pow(system.initial_deviation, 2);
  }
}

void KalmanFilter::update(RowView observation) {
  using Eigen::MatrixXd;
  const auto size = static_cast<Eigen::Index>(mean_.size());
  Eigen::Map<Eigen::VectorXd> mean(mean_.data(), size);
  Eigen::Map<MatrixXd> covariance(covariance_.data(), size, size);
  const MatrixXd identity = MatrixXd::Identity(size, size);

  MatrixXd transition = system_.decay * identity;
  Eigen::VectorXd seen(size);
  for (Eigen::Index i = 0; i < size; ++i) {
    transition(i, (i + 1) % size) += system_.coupling;
    seen(i) = std::bit_cast<float>(observation[i]);
  }

  const Eigen::VectorXd predicted = transition.lazyProduct(mean);
  const MatrixXd carried = transition.lazyProduct(covariance);
  const MatrixXd spread = carried.lazyProduct(transition.transpose()) +
                          std::pow(system_.process_deviation, 2) * identity;
  const double sensor_variance = std::pow(system_.sensor_deviation, 2);
  // The sensor reads the state itself, so the gain is symmetric, and is the new covariance over
  // the sensor's variance.
  const MatrixXd gain = (spread + sensor_variance * identity).llt().solve(spread);
  mean = predicted + gain.lazyProduct(seen - predicted);
  covariance = sensor_variance * gain;
}

}  // namespace fogbench
