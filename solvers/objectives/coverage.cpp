#include "fogbench/solvers/objectives/coverage.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>

namespace fogbench::objectives {
namespace {

using Matrix = Eigen::MatrixXd;
using Column = Eigen::VectorXd;

constexpr double kRounding = 1e-9;

double slack(double utility) { return kRounding * (1 + std::abs(utility)); }

Column column_of(const Value& value, std::size_t objectives) {
  return Eigen::Map<const Column>(value.data(), static_cast<Eigen::Index>(objectives));
}

bool same(const Value& one, const Value& other) {
  return std::ranges::equal(one, other, [](double a, double b) { return std::abs(a - b) < 1e-7; });
}

}  // namespace

Coverage::Coverage(std::size_t objectives, double epsilon)
    : objectives_(objectives), epsilon_(epsilon) {}

std::optional<Value> Coverage::next_weights() const {
  if (solved_.size() < objectives_) {
    Value pure{};
    pure[solved_.size()] = 1;
    return pure;
  }
  std::optional<Value> best;
  double best_gain = epsilon_;
  for (const Corner& corner : corners_) {
    const double gain = optimistic_utility(corner.weights) - corner.utility;
    if (gain > best_gain && std::ranges::none_of(solved_, [&](const Corner& solved) {
          return same(solved.weights, corner.weights);
        })) {
      best_gain = gain;
      best = corner.weights;
    }
  }
  return best;
}

void Coverage::offer(const Value& value) {
  const auto gains = [&](const Corner& corner) {
    return utility(corner.weights, value) > corner.utility + std::max(epsilon_, kRounding);
  };
  if (front_.empty() || std::ranges::any_of(corners_, gains)) insert(value);
  // An approximate solver may have done better at an earlier weight than it did there.
  for (Corner& solved : solved_) solved.utility = best_utility(front_, solved.weights);
}

void Coverage::close(const Value& weights) {
  solved_.push_back({weights, best_utility(front_, weights)});
}

void Coverage::insert(const Value& value) {
  std::erase_if(corners_, [&](const Corner& corner) {
    return utility(corner.weights, value) > corner.utility + slack(corner.utility);
  });
  front_.push_back(value);
  add_corners_of_last();
  for (std::size_t index = front_.size() - 1; index-- > 0;) {
    if (!best_somewhere(index)) front_.erase(front_.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

// At a corner, one constraint fewer than the objectives is tight. Constraint i is weight i at 0 or,
// past the objectives, a tie with a vector.
void Coverage::add_corners_of_last() {
  const std::size_t constraints = objectives_ + front_.size() - 1;
  std::vector<std::size_t> tight(objectives_ - 1);
  std::iota(tight.begin(), tight.end(), 0);
  for (std::size_t moving = 1; moving > 0;) {
    add_corner(tight);
    moving = tight.size();
    while (moving > 0 && tight[moving - 1] == constraints - tight.size() + moving - 1) --moving;
    if (moving > 0) std::iota(&tight[moving - 1], &tight.back() + 1, tight[moving - 1] + 1);
  }
}

void Coverage::add_corner(const std::vector<std::size_t>& tight) {
  const auto size = static_cast<Eigen::Index>(objectives_);
  Matrix equations = Matrix::Identity(size, size);
  Eigen::Index row = 0;
  for (const std::size_t constraint : tight) {
    if (constraint < objectives_) {
      equations.row(row++) = Column::Unit(size, static_cast<Eigen::Index>(constraint));
    } else {
      equations.row(row++) = (column_of(front_.back(), objectives_) -
                              column_of(front_[constraint - objectives_], objectives_))
                                 .normalized();
    }
  }
  equations.row(row).setOnes();
  const Eigen::FullPivLU<Matrix> solver(equations);
  if (!solver.isInvertible()) return;
  const Column solution = solver.solve(Column::Unit(size, row));
  if (solution.minCoeff() < -kRounding) return;

  Corner corner{};
  Eigen::Map<Column>(corner.weights.data(), size) = solution.cwiseMax(0);
  corner.utility = best_utility(front_, corner.weights);
  const auto known = [&](const Corner& other) { return same(other.weights, corner.weights); };
  if (utility(corner.weights, front_.back()) >= corner.utility - slack(corner.utility) &&
      std::ranges::none_of(corners_, known)) {
    corners_.push_back(corner);
  }
}

// If a vector is alone the best anywhere, it is so in the middle of its corners.
bool Coverage::best_somewhere(std::size_t index) const {
  Value middle{};
  for (const Corner& corner : corners_) {
    if (utility(corner.weights, front_[index]) < corner.utility - slack(corner.utility)) continue;
    std::ranges::transform(middle, corner.weights, middle.begin(), std::plus());
  }
  const double own = utility(middle, front_[index]);
  return std::ranges::count_if(front_, [&](const Value& value) {
           return utility(middle, value) >= own - (100 * slack(own));
         }) == 1;
}

// The optimal utility is convex, so it lies below any blend of solved weights that gives these.
// The simplex method finds the lowest such blend, starting from the pure weights.
double Coverage::optimistic_utility(const Value& weights) const {
  const auto size = static_cast<Eigen::Index>(objectives_);
  Matrix basis = Matrix::Identity(size, size);
  Column utilities(size);
  for (Eigen::Index part = 0; part < size; ++part) utilities[part] = solved_[part].utility;
  Value plane{};
  // Every blend on the way is a bound, so a cycle of ties may simply be cut short.
  for (std::size_t pivots = 0; pivots <= solved_.size(); ++pivots) {
    const Matrix inverse = basis.fullPivLu().inverse();
    Eigen::Map<Column>(plane.data(), size) = inverse.transpose() * utilities;
    const auto height = [&](const Corner& at) { return at.utility - utility(at.weights, plane); };
    const Corner& lowest = *std::ranges::min_element(solved_, {}, height);
    if (height(lowest) > -slack(lowest.utility)) break;

    const Column shares = inverse * column_of(weights, objectives_);
    const Column shift = inverse * column_of(lowest.weights, objectives_);
    Eigen::Index leaving = 0;
    (shift.array() > kRounding)
        .select(shares.array() / shift.array(), std::numeric_limits<double>::max())
        .minCoeff(&leaving);
    basis.col(leaving) = column_of(lowest.weights, objectives_);
    utilities[leaving] = lowest.utility;
  }
  return utility(weights, plane);
}

}  // namespace fogbench::objectives
