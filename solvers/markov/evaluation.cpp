#include "fogbench/solvers/markov/evaluation.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "fogbench/solvers/markov/leaky_system.hpp"

namespace fogbench::markov {
namespace {

using Numbers = std::vector<double>;

// The equations of all the batches together, each divided by its visits.
class Pool {
 public:
  Pool(std::span<const Batch> batches, Method method, int keys) : visits(keys), returns(keys) {
    std::vector<std::vector<SparseEntry>> links(keys);
    for (const Batch& batch : batches) {
      const ReturnSums& sums = batch.sums(method);
      for (std::size_t key = 0; key < sums.visits.size(); ++key) {
        visits[key] += sums.visits[key];
        returns[key] += sums.returns[key];
      }
      sums.for_each_link(
          [&](int from, int to, double weight) { links[from].push_back({to, weight}); });
    }
    system_.reset(keys);
    for (int key = 0; key < keys; ++key) {
      double leak = 1;
      for (const auto& [to, weight] : links[key]) {
        system_.add(to, weight / visits[key]);
        leak -= weight / visits[key];
      }
      // Rounding must not give an end to undiscounted episodes that have none.
      system_.end_row(leak > 1e-12 ? leak : 0);
    }
  }

  Numbers solve(Numbers sums) {
    for (std::size_t key = 0; key < sums.size(); ++key) sums[key] /= std::max(visits[key], 1.0);
    system_.solve(sums);
    return sums;
  }

  Numbers visits;
  Numbers returns;

 private:
  LeakySystem system_;
};

// By how much one batch's own equations fail at these values.
Numbers residuals(const ReturnSums& sums, const Numbers& values) {
  Numbers gaps(values.size());
  for (std::size_t key = 0; key < sums.visits.size(); ++key) {
    gaps[key] = sums.returns[key] - (sums.visits[key] * values[key]);
  }
  sums.for_each_link([&](int from, int to, double weight) { gaps[from] += weight * values[to]; });
  return gaps;
}

}  // namespace

const ReturnSums& Batch::sums(Method method) const {
  if (method == kFirstVisit) return direct_.first_visit();
  if (method == kEveryVisit) return direct_.every_visit();
  return (method == kTd ? td_ : counted_).sums();
}

bool overflowed(std::span<const Batch> batches, Method method) {
  return std::ranges::any_of(batches,
                             [&](const Batch& batch) { return batch.sums(method).overflowed; });
}

std::vector<ValueEstimate> estimate_values(std::span<const Batch> batches, Method method,
                                           int keys) {
  if (overflowed(batches, method)) return std::vector<ValueEstimate>(keys);
  Pool pool(batches, method, keys);
  const Numbers values = pool.solve(pool.returns);
  Numbers squares(keys);
  std::vector<int> witnesses(keys);
  for (const Batch& batch : batches) {
    const ReturnSums& sums = batch.sums(method);
    if (sums.visits.empty()) continue;
    const Numbers pulls = pool.solve(residuals(sums, values));
    for (int key = 0; key < keys; ++key) {
      squares[key] += pulls[key] * pulls[key];
      if (key < std::ssize(sums.visits) && sums.visits[key] > 0) ++witnesses[key];
    }
  }

  Numbers quantiles(batches.size() + 1);
  std::vector<ValueEstimate> estimates(keys);
  for (int key = 0; key < keys; ++key) {
    ValueEstimate& estimate = estimates[key];
    estimate.visits = pool.visits[key];
    if (estimate.visits == 0 || !std::isfinite(values[key])) continue;
    estimate.value = values[key];
    const int count = witnesses[key];
    if (count < 2) continue;
    if (quantiles[count] == 0) {
      quantiles[count] = boost::math::quantile(boost::math::students_t(count - 1), 0.975);
    }
    estimate.standard_error = std::sqrt(squares[key] * count / (count - 1));
    estimate.reach = quantiles[count] * estimate.standard_error;
  }
  return estimates;
}

}  // namespace fogbench::markov
