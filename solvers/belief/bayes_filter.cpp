#include "fogbench/solvers/belief/bayes_filter.hpp"

#include <Eigen/SparseCore>
#include <algorithm>
#include <numeric>

namespace fogbench {
namespace {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Transitions = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>;

Eigen::Map<Matrix> as_matrix(std::vector<double>& values, std::size_t rows, std::size_t columns) {
  values.resize(rows * columns);
  return {values.data(), static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns)};
}

// Calls visit(action, the filters that take it) for each action taken.
template <class Visit>
void for_each_action(std::span<const int> actions, Visit visit) {
  std::vector<int> order(actions.size());
  std::iota(order.begin(), order.end(), 0);
  const auto action_of = [&](int filter) { return actions[filter]; };
  std::ranges::stable_sort(order, {}, action_of);
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::ranges::upper_bound(first, order.end(), action_of(*first), {}, action_of);
    visit(action_of(*first), std::span<const int>(first, last));
    first = last;
  }
}

}  // namespace

BayesFilter::BayesFilter(const Tabular& table, std::size_t filters)
    : table_(&table), filters_(filters) {
  for (int state = 0; state < table.states; ++state) {
    if (table.is_final(state)) final_states_.push_back(state);
  }
}

void BayesFilter::set_range(std::span<const int> groups) {
  groups_.assign(groups.begin(), groups.end());
  const auto [lowest, highest] = std::ranges::minmax(groups);
  range_.first = table_->group_starts[lowest];
  range_.count = table_->group_starts[highest + 1] - range_.first;
}

void BayesFilter::keep_own_groups() {
  auto beliefs = as_matrix(beliefs_, range_.count, filters_);
  for (int filter = 0; filter < beliefs.cols(); ++filter) {
    const auto [first, count] = table_->group(groups_[filter]);
    beliefs.col(filter).head(first - range_.first).setZero();
    beliefs.col(filter).tail(range_.first + range_.count - first - count).setZero();
  }
}

std::size_t BayesFilter::normalise() {
  constexpr double kLeast = 1e-300;
  auto beliefs = as_matrix(beliefs_, range_.count, filters_);
  Eigen::RowVectorXd sums = beliefs.colwise().sum();
  std::size_t emptied = 0;
  for (int filter = 0; filter < sums.size(); ++filter) {
    if (sums[filter] > kLeast) continue;
    ++emptied;
    auto belief = beliefs.col(filter);
    belief = as_matrix(previous_, range_.count, filters_).col(filter);
    if (belief.sum() <= kLeast) {
      const auto [first, count] = table_->group(groups_[filter]);
      belief.segment(first - range_.first, count).setOnes();
    }
    sums[filter] = belief.sum();
  }
  sums = sums.cwiseInverse();
  beliefs.array().rowwise() *= sums.array();
  return emptied;
}

void BayesFilter::reset(std::span<const int> groups) {
  set_range(groups);
  as_matrix(beliefs_, range_.count, filters_).colwise() =
      Eigen::Map<const Eigen::VectorXd>(&table_->start[range_.first], range_.count);
  keep_own_groups();
  previous_ = beliefs_;
  normalise();
}

void BayesFilter::predict(std::span<const int> actions, std::span<const int> groups) {
  const StateRange from = range_;
  set_range(groups);
  previous_.swap(beliefs_);
  const auto before = as_matrix(previous_, from.count, filters_);
  auto after = as_matrix(beliefs_, range_.count, filters_);
  for_each_action(actions, [&](int action, std::span<const int> filters) {
    const SparseRows& rows = table_->transitions;
    const int* const starts = &rows.starts[table_->pair(from.first, action)];
    const Transitions transitions(from.count, table_->states, starts[from.count] - starts[0],
                                  starts, rows.indices.data(), rows.values.data());
    auto chosen = as_matrix(chosen_, from.count, filters.size());
    chosen = before(Eigen::indexing::all, filters);
    // The product is added to the states that it reaches, and only the range is cleared and read.
    auto moved = as_matrix(moved_, table_->states, filters.size());
    moved.middleRows(range_.first, range_.count).setZero();
    if (filters.size() == 1) {
      Eigen::VectorXd::Map(moved.data(), moved.rows()).noalias() +=
          transitions.transpose() * Eigen::VectorXd::Map(chosen.data(), chosen.rows());
    } else {
      moved.noalias() += transitions.transpose() * chosen;
    }
    after(Eigen::indexing::all, filters) = moved.middleRows(range_.first, range_.count);
  });
  keep_own_groups();
  for (auto state = std::ranges::lower_bound(final_states_, range_.first);
       state != final_states_.end() && *state < range_.first + range_.count; ++state) {
    after.row(*state - range_.first).setZero();
  }
}

std::size_t BayesFilter::correct(std::span<const int> actions, std::span<const int> observations) {
  by_observation_.resize(table_->observations);
  auto likelihoods = as_matrix(likelihoods_, range_.count, filters_);
  for_each_action(actions, [&](int action, std::span<const int> filters) {
    for (int place = 0; place < range_.count; ++place) {
      const SparseView row = table_->emission(range_.first + place, action);
      if (filters.size() * 4 <= row.size()) {
        for (const int filter : filters) likelihoods(place, filter) = row.at(observations[filter]);
        continue;
      }
      // With many filters, spreading the row out is quicker than searching it for each.
      for (std::size_t k = 0; k < row.size(); ++k) by_observation_[row.indices[k]] = row.values[k];
      for (const int filter : filters)
        likelihoods(place, filter) = by_observation_[observations[filter]];
      for (const int observation : row.indices) by_observation_[observation] = 0;
    }
  });
  return correct(likelihoods_);
}

std::size_t BayesFilter::correct(std::span<const double> likelihoods) {
  previous_.swap(beliefs_);
  beliefs_.resize(previous_.size());
  std::ranges::transform(previous_, likelihoods, beliefs_.begin(), std::multiplies());
  return normalise();
}

}  // namespace fogbench
