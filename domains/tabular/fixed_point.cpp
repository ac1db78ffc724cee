#include "fogbench/domains/tabular/fixed_point.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>
#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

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

// The two methods fail on opposite models: a Krylov method crawls along long chains and cycles,
// where elimination makes little fill, and is quick where states mix fast and factors would be
// dense.
Eigen::VectorXd solve_linear(const SparseRows& rows, const Eigen::VectorXd& target) {
  using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  const Eigen::Map<const Matrix> matrix(target.size(), target.size(), std::ssize(rows.values),
                                        rows.starts.data(), rows.indices.data(),
                                        rows.values.data());
  constexpr double kTolerance = 1e-9;
  Eigen::BiCGSTAB<Matrix> krylov(matrix);
  krylov.setTolerance(kTolerance).setMaxIterations(300);
  Eigen::VectorXd solution = krylov.solve(target);
  // Its own estimate of the residual can drift, so the true one decides.
  if ((matrix * solution - target).norm() <= 1e3 * kTolerance * target.norm()) return solution;

  const Eigen::SparseLU<Eigen::SparseMatrix<double>> factors{Eigen::SparseMatrix<double>(matrix)};
  if (factors.info() != Eigen::Success)
    throw std::runtime_error("a policy's equations are singular");
  return factors.solve(target);
}

// Moves x to the exact value of the choices that are best at x. It solves for the correction, so
// that repeating it also removes the linear solver's own error.
void evaluate_greedy_policy(BellmanEquations& equations, std::span<double> x) {
  SparseRows system;
  Eigen::VectorXd residual(x.size());
  std::vector<SparseEntry> row;
  for (int index = 0; index < std::ssize(x); ++index) {
    row.clear();
    residual[index] = equations.evaluate(index, x, &row) - x[index];
    for (SparseEntry& entry : row) entry.value = -entry.value;
    row.push_back({index, 1});
    system.add_unsorted_row(row);
  }
  Eigen::Map<Eigen::VectorXd>(x.data(), std::ssize(x)) += solve_linear(system, residual);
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
