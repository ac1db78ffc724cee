#pragma once

// Telling apart the lanes that the agent could tell apart.

#include <cstddef>
#include <span>
#include <vector>

#include "fogbench/domains/model.hpp"

namespace fogbench::scenario {

// The signature of a lane whose episode has ended.
inline constexpr Cell kEnded = ~Cell{0};

// Folds one more cell into a signature.
template <class T>
T signed_with(const T& signature, const T& cell) {
  return ((signature ^ (signature >> 15)) * 0x9e3779b1U) + cell;
}

// One word for all that the agent sees of a step: the observation and the visible part. If that is
// more than one cell, two different sights share a word with a chance of 2^-32.
// With no `observations`, it is the signature of the visible part.
void sign(ConstColumns observations, ConstColumns visible, const Cell* terminal, Cell* signatures,
          std::size_t count);

// Numbers the distinct values among some keys, in order of first appearance.
class Grouping {
 public:
  explicit Grouping(std::size_t most_keys);

  // Returns how many groups there are.
  std::size_t group(std::span<const Cell> keys);

  // Adds up a weight for each key into `sums`, by group, after a call of group.
  void sum(std::span<const float> weights, std::span<float> sums) const;

  [[nodiscard]] Cell group_of(std::size_t lane) const { return groups_[lane]; }
  [[nodiscard]] Cell first_of(std::size_t group) const { return firsts_[group]; }

 private:
  std::size_t group_in_lanes(std::span<const Cell> keys);
  std::size_t group_by_hashing(std::span<const Cell> keys);

  std::vector<Cell> slots_;  // A hash table of first lanes.
  AlignedVector<Cell> groups_;
  std::vector<Cell> firsts_;
};

}  // namespace fogbench::scenario
