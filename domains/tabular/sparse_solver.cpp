#include "fogbench/domains/tabular/sparse_solver.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>
#include <algorithm>
#include <vector>

namespace fogbench {
namespace {

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

Eigen::Map<const Matrix> view_of(const SparseRows& rows, Eigen::Index columns) {
  return {static_cast<Eigen::Index>(rows.rows()),
          columns,
          std::ssize(rows.values),
          rows.starts.data(),
          rows.indices.data(),
          rows.values.data()};
}

// A sweep forwards and one backwards, as a preconditioner. States are numbered so that many steps
// run one way, and a sweep follows those to their end.
class SymmetricGaussSeidel : public Eigen::IdentityPreconditioner {
 public:
  void take(const SparseRows& matrix) {
    matrix_ = &matrix;
    for (int row = 0; row < static_cast<int>(matrix.rows()); ++row) {
      const SparseView entries = matrix.row(row);
      const auto before = std::ranges::lower_bound(entries.indices, row) - entries.indices.begin();
      diagonals_.push_back(matrix.starts[row] + static_cast<int>(before));
      inverses_.push_back(1 / entries.values[before]);
    }
  }

  [[nodiscard]] Eigen::VectorXd solve(Eigen::VectorXd x) const {
    const auto sum = [&](int first, int end) {
      double total = 0;
      for (int k = first; k < end; ++k) total += matrix_->values[k] * x[matrix_->indices[k]];
      return total;
    };
    for (Eigen::Index row = 0; row < x.size(); ++row) {
      x[row] = (x[row] - sum(matrix_->starts[row], diagonals_[row])) * inverses_[row];
    }
    for (Eigen::Index row = x.size() - 1; row >= 0; --row) {
      x[row] -= sum(diagonals_[row] + 1, matrix_->starts[row + 1]) * inverses_[row];
    }
    return x;
  }

 private:
  const SparseRows* matrix_ = nullptr;
  std::vector<int> diagonals_;  // Where each row's own entry is.
  std::vector<double> inverses_;
};

// BiCGSTAB breaks down on a residual that is confined to a few states, such as the start. So each
// round begins with plain sweeps, which spread it, and a round that went wrong is undone.
bool iterate(const SparseRows& rows, const Eigen::VectorXd& target, double tolerance,
             Eigen::Map<Eigen::VectorXd>& x) {
  constexpr int kRounds = 4;
  constexpr int kSweeps = 2;
  constexpr int kIterations = 100;
  constexpr double kRounding = 1e-14;
  const Eigen::Map<const Matrix> matrix = view_of(rows, target.size());
  Eigen::BiCGSTAB<Matrix, SymmetricGaussSeidel> krylov(matrix);
  krylov.preconditioner().take(rows);
  krylov.setTolerance(tolerance).setMaxIterations(kIterations);
  x.setZero();
  for (int round = 0; round < kRounds; ++round) {
    for (int sweep = 0; sweep < kSweeps; ++sweep)
      x += krylov.preconditioner().solve(target - matrix * x);
    const Eigen::VectorXd solution = krylov.solveWithGuess(target, x);
    // Its own estimate of the residual can drift, so the true one decides.
    const double residual = (matrix * solution - target).norm();
    const double enough = 1e3 * tolerance * target.norm();
    if (residual <= enough || residual < (matrix * x - target).norm()) {
      x = solution;
      if (residual <= enough + (kRounding * x.norm())) return true;
    }
  }
  return false;
}

}  // namespace

struct SparseSolver::Factors : Eigen::SparseLU<Eigen::SparseMatrix<double>> {};

SparseSolver::SparseSolver(SparseRows matrix, double tolerance)
    : matrix_(std::move(matrix)), tolerance_(tolerance) {}

SparseSolver::~SparseSolver() = default;

bool SparseSolver::solve(std::span<double> x) {
  Eigen::Map<Eigen::VectorXd> result(x.data(), std::ssize(x));
  const Eigen::VectorXd target = result;
  if (!factors_) {
    if (iterate(matrix_, target, tolerance_, result)) return true;
    result = target;
    factors_ = std::make_unique<Factors>();
    factors_->compute(Eigen::SparseMatrix<double>(view_of(matrix_, target.size())));
  }
  if (factors_->info() != Eigen::Success) return false;
  result = Eigen::VectorXd(factors_->solve(target));
  return true;
}

SparseRows transposed(const SparseRows& matrix, int columns) {
  const Matrix turned = view_of(matrix, columns).transpose();
  return {{turned.outerIndexPtr(), turned.outerIndexPtr() + columns + 1},
          {turned.innerIndexPtr(), turned.innerIndexPtr() + turned.nonZeros()},
          {turned.valuePtr(), turned.valuePtr() + turned.nonZeros()}};
}

}  // namespace fogbench
