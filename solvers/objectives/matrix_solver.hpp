#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "fogbench/kernels/stream.hpp"
#include "fogbench/solvers/objectives/alpha_matrices.hpp"
#include "fogbench/solvers/objectives/belief_sample.hpp"

namespace fogbench::objectives {

// Point-based value iteration on alpha matrices, for one weight after another. The sample of
// beliefs serves all weights, and gains those met on a walk at which a backup helps.
class MatrixSolver {
 public:
  struct Settings {
    std::size_t beliefs = 0;  // At most.
    double precision = 0;     // A sweep that gains no more than this anywhere is the last.
    bool reuse = true;        // Whether a solve starts from the matrices of those before it.
    Stream stream{0};
  };

  // Throws a UsageError if there is no discount and returns have no limit.
  MatrixSolver(const VectorTable& problem, const Settings& settings);

  // The value, at the start, of the best plan found. It stops early once `goes_on` is false.
  Value solve(const Value& weights, const std::function<bool()>& goes_on);

  // Of the latest solve.
  [[nodiscard]] AlphaPolicy policy() const;
  [[nodiscard]] double fully_observed_utility() const;

  [[nodiscard]] std::uint64_t backups() const { return backups_; }
  [[nodiscard]] std::size_t beliefs() const { return sample_.beliefs().size(); }

 private:
  void weigh(const Value& weights);
  void solve_fully_observed();
  bool sweep(const std::function<bool()>& goes_on);
  bool back_up(const SampledBelief& point, double utility);
  [[nodiscard]] SharedMatrix extend(const SampledBelief& point, int action) const;
  void prune();
  bool explore(const std::function<bool()>& goes_on);
  std::vector<SampledBelief> walk(Stream stream, double informed_share);
  [[nodiscard]] Value at_start() const;

  const VectorTable* problem_;
  const Tabular* table_;
  Settings settings_;
  SparseRows starts_;
  BeliefSample sample_;
  MatricesByGroup known_;
  std::vector<WeighedSet> sets_;      // By group, at the current weight.
  std::vector<double> rewards_;       // By Tabular::pair, at that weight.
  std::vector<double> informed_;      // By state: its value if states could be seen...
  std::vector<int> informed_plan_;    // ...and its action.
  std::vector<std::size_t> sequels_;  // By outcome of the belief in hand: its best matrix.
  std::uint64_t backups_ = 0;
  std::uint64_t walks_ = 0;
};

}  // namespace fogbench::objectives
