#pragma once

#include <memory>
#include <span>

#include "fogbench/domains/tabular/sparse_rows.hpp"

namespace fogbench {

// Solves equations with one square sparse matrix, by BiCGSTAB or, where that fails, by elimination.
// The two fail on opposite models: a Krylov method crawls along long chains and cycles, where
// elimination makes little fill, and is quick where states mix fast and factors would be dense.
class SparseSolver {
 public:
  // Every row has a diagonal entry. `tolerance` is the residual aimed at, relative to the
  // right-hand side.
  SparseSolver(SparseRows matrix, double tolerance);
  ~SparseSolver();
  SparseSolver(const SparseSolver&) = delete;
  SparseSolver& operator=(const SparseSolver&) = delete;

  [[nodiscard]] const SparseRows& matrix() const { return matrix_; }

  // Replaces a right-hand side by the solution. False, with `x` unchanged, if there is none.
  [[nodiscard]] bool solve(std::span<double> x);

 private:
  struct Factors;
  SparseRows matrix_;
  double tolerance_;
  std::unique_ptr<Factors> factors_;  // Kept once they have been needed.
};

SparseRows transposed(const SparseRows& matrix, int columns);

}  // namespace fogbench
