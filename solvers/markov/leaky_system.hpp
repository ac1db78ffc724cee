#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "fogbench/domains/tabular/sparse_solver.hpp"
#include "fogbench/kernels/columns.hpp"

namespace fogbench::markov {

// The equations x = b + K x of a chain that leaks: no entry of K is negative, and each row with its
// leak sums to 1. Values, visit counts and TD fixed points all have this form.
//
// Small systems are eliminated without a subtraction (Grassmann, Taksar and Heyman, 1985), so they
// need no pivoting and stay accurate however little leaks. Large ones go to a SparseSolver.
class LeakySystem {
 public:
  static constexpr int kMostDense = 384;

  // Starts again. Then give each row in turn, by add and end_row.
  void reset(int size);

  void add(int column, double weight) {
    if (size_ <= kMostDense) {
      lower_[(rows_ * stride_) + column] += weight;
    } else {
      row_.push_back({column, -weight});
    }
  }
  void end_row(double leak);

  [[nodiscard]] int size() const { return size_; }

  // Each replaces b by x, for K or for its transpose. Where nothing leaks, x is not finite.
  void solve(std::span<double> x);
  void solve_transposed(std::span<double> x);

 private:
  void eliminate();

  int size_ = 0;
  int rows_ = 0;

  // Rows are padded to whole cache lines, and hold the leak after the last column. `lower_` starts
  // as K and ends as the multipliers. Each is zero outside its own triangle.
  std::size_t stride_ = 0;
  AlignedVector<double> lower_;
  AlignedVector<double> upper_;
  std::vector<double> inverse_pivots_;
  AlignedVector<double> work_;

  std::vector<SparseEntry> row_;
  SparseRows matrix_;
  std::optional<SparseSolver> forward_;
  std::optional<SparseSolver> backward_;
};

}  // namespace fogbench::markov
