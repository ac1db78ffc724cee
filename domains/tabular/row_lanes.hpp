#pragma once

// Rows of probabilities, laid out for lanes that each have a row of their own.

#include <cstdint>
#include <functional>

#include "fogbench/domains/tabular/sparse_rows.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/table.hpp"

namespace fogbench {

// Draws from a row in constant time, by Walker's alias method.
class RowSampler {
 public:
  // A draw gives label(column).
  RowSampler(const SparseRows& rows, const std::function<std::int32_t(int)>& label);

  template <class L>
  Int<L> draw(const Int<L>& row, Draws<L>& draws) const {
    if (width_ == 1) return labels_[row];
    Int<L> slot = row * width_;
    Int<L> count = width_;
    if (width_ == 0) {
      slot = starts_[row];
      count = starts_[row + 1] - slot;
    }
    slot = slot + draws.choice(count);
    return labels_[(slot * 2) + select(draws.bernoulli(keep_[slot]), 0, 1)];
  }

 private:
  // Rows are padded to this many slots, which saves two look-ups; 0 if that would waste too much.
  int width_ = 0;
  Table<std::int32_t> starts_;
  Table<float> keep_;
  Table<std::int32_t> labels_;  // Each slot's own, then its alias; only the first if width_ is 1.
};

// The logarithm of any entry.
class RowLogarithms {
 public:
  RowLogarithms(const SparseRows& rows, int columns);

  template <class L>
  Real<L> at(const Int<L>& row, const Int<L>& column) const {
    if (dense_columns_ > 0) return logarithms_[(row * dense_columns_) + column];
    Int<L> place = starts_[row];
    const Int<L> end = starts_[row + 1];
    for (int stride = first_stride_; stride > 0; stride /= 2) {
      const Int<L> further = place + stride;
      place = select(further < end && columns_[further] <= column, further, place);
    }
    return select(columns_[place] == column, logarithms_[place], -kInfinity);
  }

 private:
  int dense_columns_ = 0;  // 0 if the rows stay sparse, and are searched by bisection.
  int first_stride_ = 0;
  Table<std::int32_t> starts_;
  Table<std::int32_t> columns_;
  Table<float> logarithms_;
};

}  // namespace fogbench
