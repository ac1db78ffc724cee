#pragma once

// Sets of value vectors, and how good they are. Every objective is maximised.

#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "fogbench/domains/objectives/weighting.hpp"

namespace fogbench::objectives {

// A value, a weight or a reference point. Entries past the number of objectives are 0.
using Value = std::array<double, kMostObjectives>;
using Front = std::vector<Value>;

template <class T>
Value value_of(std::span<const T> parts) {
  Value value{};
  std::ranges::copy(parts, value.begin());
  return value;
}

inline double utility(const Value& weights, const Value& value) {
  return std::inner_product(weights.begin(), weights.end(), value.begin(), 0.0);
}

// Whether `one` is at least `other` in every objective.
inline bool covers(const Value& one, const Value& other) {
  bool all = true;
  for (std::size_t part = 0; part < kMostObjectives; ++part) all &= one[part] >= other[part];
  return all;
}

// The greatest utility in a front that is not empty.
double best_utility(std::span<const Value> front, const Value& weights);

// Drops dominated and repeated vectors. The rest are left with the first objective falling.
void keep_undominated(Front& front, std::size_t objectives);

// Drops from an undominated front, one at a time, the vector with the smallest box down to the next
// lower value of each objective. With two objectives that box is its share of the hypervolume.
void thin_out(Front& front, std::size_t most, const Value& reference, std::size_t objectives);

// The volume that the front dominates above the reference point.
double hypervolume(std::span<const Value> front, const Value& reference, std::size_t objectives);

// The mean of best_utility over uniform weights: exact for two objectives, and for more a mean over
// an even sequence of 2^18 weights.
double expected_utility(std::span<const Value> front, std::size_t objectives);

}  // namespace fogbench::objectives
