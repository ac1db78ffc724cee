#pragma once

// KLD sampling (Fox, 2003): size a particle set by how many bins of a grid it occupies.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// With this many particles, the divergence of their histogram from the truth is under `error`
// with probability `confidence`. Fewer than two bins count as two, where the formula begins.
double kld_particles(std::size_t occupied_bins, double error, double confidence);

// Counts the distinct bins of up to `particles` particles. Bins are hashed to bits, so the count
// may be short, by under 2% on average when every particle has a bin of its own.
class BinCounter {
 public:
  explicit BinCounter(std::size_t particles);

  // Lock-free, and the outcome does not depend on the order of calls.
  void add(std::span<const Cell> bins);

  // The count since the last call. No thread may be adding.
  std::size_t take();

 private:
  std::vector<std::uint32_t> words_;
};

}  // namespace fogbench
