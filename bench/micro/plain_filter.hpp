#pragma once

// The bootstrap filter as one would write it without thinking of speed: doubles, Boost.Random and
// ordinary loops, on the default linear-Gaussian model. It is the baseline of the filter's kernels.

#include <boost/random/mersenne_twister.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/kernels/resampling.hpp"

namespace fogbench {

using PlainEngine = boost::random::mt19937_64;

// `weights` sum to 1. Each scheme takes linear time.
void plain_resample(Resampler resampler, std::span<const double> weights, PlainEngine& engine,
                    std::span<std::uint32_t> ancestors);

class PlainFilter {
 public:
  explicit PlainFilter(std::size_t count, std::uint64_t seed = 0);

  void propagate();
  void likelihood(double observation);
  void normalise();
  void resample() { plain_resample(Resampler::kSystematic, weights_, engine_, ancestors_); }
  void gather();

  void update(double observation);

 private:
  PlainEngine engine_;
  std::vector<double> states_;
  std::vector<double> spare_;
  std::vector<double> log_weights_;
  std::vector<double> weights_;
  std::vector<std::uint32_t> ancestors_;
};

}  // namespace fogbench
