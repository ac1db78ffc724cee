#include "fogbench/domains/tabular/fixed_point.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "fogbench/domains/tabular/sparse_solver.hpp"

namespace fogbench {
namespace {

constexpr int kSweepsPerRound = 48;
constexpr int kMaxRounds = 10'000;

double largest_size(std::span<const double> x) {
  double largest = 0;
  for (const double value : x) largest = std::max(largest, std::abs(value));
  return largest;
}

bool is_settled(double residual, double discount, double scale) {
  constexpr double kAccuracy = 1e-11;
  constexpr double kRounding = 32 * std::numeric_limits<double>::epsilon();
  return residual <= scale * std::max(kAccuracy * (1 - discount), kRounding);
}

// Returns the largest change.
double sweep(BellmanEquations& equations, std::span<double> x, bool backwards) {
  double change = 0;
  for (std::size_t step = 0; step < x.size(); ++step) {
    const std::size_t index = backwards ? x.size() - 1 - step : step;
    const double value = equations.evaluate(index, x, nullptr);
    change = std::max(change, std::abs(value - x[index]));
    x[index] = value;
  }
  return change;
}

// Moves x to the exact value of the choices that are best at x. It solves for the correction, so
// that repeating it also removes the linear solver's own error.
void evaluate_greedy_policy(BellmanEquations& equations, std::span<double> x) {
  SparseRows system;
  std::vector<double> residual(x.size());
  std::vector<SparseEntry> row;
  for (int index = 0; index < std::ssize(x); ++index) {
    row.clear();
    residual[index] = equations.evaluate(index, x, &row) - x[index];
    for (SparseEntry& entry : row) entry.value = -entry.value;
    row.push_back({index, 1});
    system.add_unsorted_row(row);
  }
  if (!SparseSolver(std::move(system), 1e-9).solve(residual)) {
    throw std::runtime_error("a policy's equations are singular");
  }
  std::ranges::transform(x, residual, x.begin(), std::plus());
}

}  // namespace

void solve_fixed_point(BellmanEquations& equations, double discount, std::span<double> x) {
  // Without it, a solution of 0 could never be near enough.
  const double least_scale = 1e-6 * largest_size(x);
  for (int round = 0; round < kMaxRounds; ++round) {
    const int sweeps = round == 0 ? kSweepsPerRound : 4;
    for (int done = 0; done < sweeps; ++done) {
      const double change = sweep(equations, x, done % 2 == 0);
      if (is_settled(change, discount, std::max(largest_size(x), least_scale))) return;
    }
    evaluate_greedy_policy(equations, x);
  }
  throw std::runtime_error("policy iteration did not converge");
}

}  // namespace fogbench
