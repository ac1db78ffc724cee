#pragma once

#include <cstddef>

#include "fogbench/domains/options.hpp"

namespace fogbench {

// A tracking problem whose exact belief is known, as the truth for particle filters.
// With indices modulo the dimension, and every noise independent:
//   x[i] at the start  ~  N(0, initial_deviation)
//   x'[i]  =  decay × x[i] + coupling × x[i + 1] + N(0, process_deviation)
//   y[i]   =  x'[i] + N(0, sensor_deviation)
// Its one action changes nothing, and the reward is minus the squared distance from the origin.
struct LinearGaussian {
  std::size_t dimension = 1;
  float decay = 0;
  float coupling = 0;
  float initial_deviation = 1;
  float process_deviation = 1;
  float sensor_deviation = 1;

  // From the options of the `linear-gaussian` domain.
  static LinearGaussian from(const Options& options);
};

}  // namespace fogbench
