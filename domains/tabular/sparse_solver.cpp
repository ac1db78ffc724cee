#include "fogbench/domains/tabular/sparse_solver.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseLU>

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

}  // namespace

struct SparseSolver::Factors : Eigen::SparseLU<Eigen::SparseMatrix<double>> {};

SparseSolver::SparseSolver(SparseRows matrix, double tolerance)
    : matrix_(std::move(matrix)), tolerance_(tolerance) {}

SparseSolver::~SparseSolver() = default;

bool SparseSolver::solve(std::span<double> x) {
  Eigen::Map<Eigen::VectorXd> result(x.data(), std::ssize(x));
  const Eigen::VectorXd target = result;
  const Eigen::Map<const Matrix> matrix = view_of(matrix_, target.size());
  if (!factors_) {
    Eigen::BiCGSTAB<Matrix> krylov(matrix);
    krylov.setTolerance(tolerance_).setMaxIterations(300);
    const Eigen::VectorXd solution = krylov.solve(target);
    // Its own estimate of the residual can drift, so the true one decides.
    if ((matrix * solution - target).norm() <= 1e3 * tolerance_ * target.norm()) {
      result = solution;
      return true;
    }
    factors_ = std::make_unique<Factors>();
    factors_->compute(Eigen::SparseMatrix<double>(matrix));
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
