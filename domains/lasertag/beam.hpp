#pragma once

// One beam of LaserTag's sensor. Its true range is the distance to the first cell that stops it,
// and it reads that range less the size of a normal error, rounded down, or 0.

#include <numbers>
#include <vector>

#include "fogbench/domains/grid.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/table.hpp"

namespace fogbench::chase {

class Beam {
 public:
  // `heading` is one step of the beam, which takes at most `reach` of them.
  Beam(Point<> heading, int reach)
      : heading_(heading),
        stride_(heading.x != 0 && heading.y != 0 ? std::numbers::sqrt2_v<float> : 1.0F) {
    std::vector<std::int32_t> starts;
    std::vector<float> logs;
    for (int steps = 0; steps <= reach; ++steps) {
      starts.push_back(static_cast<std::int32_t>(logs.size()));
      const double range = static_cast<double>(stride_) * steps;
      for (int reading = 0; reading < range; ++reading) {
        const double too_low = reading == 0 ? 0 : chance_of_error_over(range - reading);
        const double at_most = chance_of_error_over(std::max(range - reading - 1, 0.0));
        logs.push_back(static_cast<float>(std::log(at_most - too_low)));
      }
    }
    starts_ = Table<std::int32_t>(starts);
    log_chances_ = Table<float>(logs);
  }

  [[nodiscard]] const Point<>& heading() const { return heading_; }

  template <class L>
  Int<L> read(const Int<L>& steps, Draws<L>& draw) const {
    // Rounding must not let a tiny error read the range itself.
    const Real<L> error = max(abs(draw.normal()) * kDeviation, 1e-5F);
    return max(to_int(to_real(steps) * stride_ - error), 0);
  }

  template <class L>
  Real<L> log_chance(const Int<L>& steps, const Int<L>& reading) const {
    return select(to_real(reading) < to_real(steps) * stride_,
                  log_chances_[starts_[steps] + reading], -kInfinity);
  }

 private:
  static constexpr float kDeviation = 2.5F;

  static double chance_of_error_over(double size) {
    return std::erfc(size / (kDeviation * std::numbers::sqrt2));
  }

  Point<> heading_;
  float stride_;
  // Only the possible readings of each range are kept, so that the table stays small.
  Table<std::int32_t> starts_;
  Table<float> log_chances_;
};

}  // namespace fogbench::chase
