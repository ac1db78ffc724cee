#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fogbench/domains/tabular/sparse_rows.hpp"

namespace fogbench {

// Equations x[i] = f_i(x), where each f_i is a maximum (or each a minimum) of affine functions
// whose weights are not negative and sum to the discount at most: Bellman's equation and its
// relatives.
class BellmanEquations {
 public:
  virtual ~BellmanEquations() = default;

  // Returns f_i(x). If `weights` is given, appends those of the affine function that attains it.
  virtual double evaluate(std::size_t index, std::span<const double> x,
                          std::vector<SparseEntry>* weights) = 0;
};

// Appends a scaled row to `weights`, if those are wanted.
inline void add_weights(SparseView row, double scale, std::vector<SparseEntry>* weights) {
  for (std::size_t k = 0; weights != nullptr && k < row.size(); ++k) {
    weights->push_back({row.indices[k], scale * row.values[k]});
  }
}

// Improves the guess `x` until it is within 1e-10 of the solution, relative to its largest element
// (or as near as rounding allows). Gauss-Seidel sweeps settle most models. Where they are slow,
// policy iteration takes over, so the time does not grow as the discount nears 1.
void solve_fixed_point(BellmanEquations& equations, double discount, std::span<double> x);

}  // namespace fogbench
