#pragma once

// Particle weights, a block at a time. They are stored as logarithms, which cannot underflow.
// Within a block they become whole numbers, 2^40 for the heaviest, so that their sums are exact in
// a double, in any order and at any SIMD width.

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// A block's particles and scratch fit in the first-level cache.
inline constexpr std::size_t kBlockSize = 2048;

inline std::size_t block_count(std::size_t particles) {
  return (particles + kBlockSize - 1) / kBlockSize;
}

template <class T>
std::span<T> block_of(std::span<T> all, std::size_t block) {
  const std::size_t first = block * kBlockSize;
  return all.subspan(first, std::min(kBlockSize, all.size() - first));
}

struct BlockWeight {
  float log_max = -std::numeric_limits<float>::infinity();
  double sum = 0;  // Of the whole-number weights.
  double sum_of_squares = 0;

  // A dead block has no weight, whatever its stored logarithms say.
  [[nodiscard]] bool alive() const { return sum > 0; }
};

struct TotalWeight {
  float log_max = -std::numeric_limits<float>::infinity();
  double sum = 0;  // In units in which the heaviest particle of all weighs 2^40.
  double effective_size = 0;

  // What a block's whole-number weights are multiplied by to be in those units.
  [[nodiscard]] double scale_of(const BlockWeight& block) const;
};

// Turns `terms` from log-likelihoods into log weights: adds `earlier` less `offset`, unless
// `earlier` is null. A particle flagged in `excluded`, or whose term is not a number, gets weight
// 0.
void combine_log_weights(std::span<float> terms, const float* earlier, float offset,
                         const Cell* excluded);

BlockWeight weigh_block(std::span<const float> log_weights);

// Writes a live block's whole-number weights, and zeros up to a whole number of vectors.
void whole_weights(std::span<const float> log_weights, const BlockWeight& block, float* out);

TotalWeight total_weight(std::span<const BlockWeight> blocks);

}  // namespace fogbench
