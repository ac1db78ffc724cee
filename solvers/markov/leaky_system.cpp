#include "fogbench/solvers/markov/leaky_system.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <limits>

namespace fogbench::markov {
namespace {

constexpr double kSparseTolerance = 1e-13;

// Rows are short, so a loop with a scalar head and tail would spend most of its time in those.
constexpr int kLineSize = 8;
using Line = Eigen::Array<double, kLineSize, 1>;

int line_start(int column) { return column / kLineSize * kLineSize; }

// Both cover the whole lines that hold columns `first` to `end` - 1.
void add_multiple(double* to, double scale, const double* from, int first, int end) {
  for (int at = line_start(first); at < end; at += kLineSize) {
    Line::MapAligned(to + at) += scale * Line::MapAligned(from + at);
  }
}

double dot(const double* one, const double* other, int first, int end) {
  Line sum = Line::Zero();
  for (int at = line_start(first); at < end; at += kLineSize) {
    sum += Line::MapAligned(one + at) * Line::MapAligned(other + at);
  }
  return sum.sum();
}

void solve_sparse(SparseSolver& solver, std::span<double> x) {
  if (!solver.solve(x)) std::ranges::fill(x, std::numeric_limits<double>::quiet_NaN());
}

}  // namespace

void LeakySystem::reset(int size) {
  size_ = size;
  rows_ = 0;
  forward_.reset();
  backward_.reset();
  if (size > kMostDense) {
    matrix_ = {};
    return;
  }
  stride_ = line_start(size) + kLineSize;
  lower_.assign(size * stride_, 0);
  upper_.resize(size * stride_);
  inverse_pivots_.resize(size);
  work_.resize(stride_);
}

void LeakySystem::end_row(double leak) {
  const int row = rows_++;
  if (size_ <= kMostDense) {
    lower_[(row * stride_) + size_] = leak;
    if (rows_ == size_) eliminate();
    return;
  }
  std::erase_if(row_, [&](const SparseEntry& entry) { return entry.index == row; });
  double outflow = leak;
  for (const SparseEntry& entry : row_) outflow -= entry.value;
  row_.push_back({row, outflow});
  matrix_.add_unsorted_row(row_);
  row_.clear();
  if (rows_ == size_) forward_.emplace(std::move(matrix_), kSparseTolerance);
}

void LeakySystem::eliminate() {
  const int size = size_;
  const std::size_t stride = stride_;
  const Line places = Line::LinSpaced(0, kLineSize - 1);
  for (int pivot = 0; pivot < size; ++pivot) {
    double* const row = &lower_[pivot * stride];
    double* const upper = &upper_[pivot * stride];
    // What returns to the pivot is left out: the pivot is all that leaves.
    Line outflow = Line::Zero();
    for (int at = line_start(pivot); at <= size; at += kLineSize) {
      const Line entries = Line::MapAligned(row + at);
      const Line later = entries * (places + (at - pivot)).max(0.0).min(1.0);
      Line::MapAligned(upper + at) = later;
      Line::MapAligned(row + at) = entries * ((pivot - at) - places).max(0.0).min(1.0);
      outflow += later;
    }
    const double inverse = inverse_pivots_[pivot] = 1 / outflow.sum();
    for (int below = pivot + 1; below < size; ++below) {
      double* const other = &lower_[below * stride];
      if (other[pivot] == 0) continue;
      const double multiplier = other[pivot] * inverse;
      add_multiple(other, multiplier, upper, pivot, size + 1);
      other[pivot] = multiplier;
    }
  }
}

void LeakySystem::solve(std::span<double> x) {
  if (size_ > kMostDense) {
    solve_sparse(*forward_, x);
    return;
  }
  std::fill(std::ranges::copy(x, work_.begin()).out, work_.end(), 0);
  double* const work = work_.data();
  for (int row = 1; row < size_; ++row) work[row] += dot(&lower_[row * stride_], work, 0, row);
  for (int row = size_ - 1; row >= 0; --row) {
    x[row] = work[row] =
        (work[row] + dot(&upper_[row * stride_], work, row, size_)) * inverse_pivots_[row];
  }
}

void LeakySystem::solve_transposed(std::span<double> x) {
  if (size_ > kMostDense) {
    if (!backward_) backward_.emplace(transposed(forward_->matrix(), size_), kSparseTolerance);
    solve_sparse(*backward_, x);
    return;
  }
  std::ranges::copy(x, work_.begin());
  double* const work = work_.data();
  for (int row = 0; row < size_; ++row) {
    x[row] = work[row] * inverse_pivots_[row];
    add_multiple(work, x[row], &upper_[row * stride_], row, size_);
  }
  std::ranges::copy(x, work_.begin());
  for (int row = size_ - 1; row >= 0; --row) {
    x[row] = work[row];
    add_multiple(work, x[row], &lower_[row * stride_], 0, row);
  }
}

}  // namespace fogbench::markov
