#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench::sarsop {

// Vectors and points are numbered as they are made, from 1. Whoever has looked at all those up to
// some number need only look at the later ones, which is where most of the solver's speed lies.
using Serial = std::uint32_t;

// What is known of one belief's lower bound.
struct LowerBound {
  double value = 0;
  Serial vector = 0;  // That attains it; 0 at first.
  Serial seen = 0;
};

// The lower bound of one group: the highest of a set of vectors.
//
// A copy in floats, with a state's values in many vectors side by side, finds the best vector. Its
// value is then taken in doubles, so rounding may cost a little tightness but never validity.
class AlphaSet {
 public:
  void add(AlphaVector vector);

  // Brings `bound` up to date. Beliefs here need not sum to 1. Many threads may call it at once.
  void raise(SparseView belief, LowerBound& bound) const;

  // Null if it has been pruned.
  [[nodiscard]] const AlphaVector* find(Serial serial) const;
  [[nodiscard]] const std::vector<AlphaVector>& vectors() const { return vectors_; }
  [[nodiscard]] Serial newest() const { return newest_; }
  [[nodiscard]] std::size_t bytes() const;

  void keep_only(const std::function<bool(Serial)>& is_kept);

 private:
  void copy_to_block(std::size_t index);

  std::vector<AlphaVector> vectors_;
  std::vector<Serial> serials_;  // Rising.
  std::vector<AlignedVector<float>> blocks_;
  Serial newest_ = 0;
};

}  // namespace fogbench::sarsop
