#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// Exact beliefs over a table's states, updated as a batch. A state's probabilities in all the
// filters lie side by side, so each nonzero of the transition matrix is one vector operation.
// Only the groups that some filter is in are stored.
//
// A step is `predict`, then one of the two forms of `correct`. Each argument has an element for
// every filter.
class BayesFilter {
 public:
  // The table outlives the filter.
  BayesFilter(const Tabular& table, std::size_t filters);

  // The start belief, given the group of the true state.
  void reset(std::span<const int> groups);

  // Moves the beliefs, and conditions them on the groups reached and on the episode going on.
  void predict(std::span<const int> actions, std::span<const int> groups);

  // A filter in which nothing explains the observation keeps its prediction, or, if nothing
  // explains the group either, becomes uniform on the group. Both return the number of those.
  std::size_t correct(std::span<const int> actions, std::span<const int> observations);
  // For tables without emissions. `likelihoods` is laid out like probabilities().
  std::size_t correct(std::span<const double> likelihoods);

  // The states outside this range have probability 0 in every filter.
  [[nodiscard]] StateRange range() const { return range_; }
  // For each state of the range, its probability in each filter.
  [[nodiscard]] std::span<const double> probabilities() const { return beliefs_; }

 private:
  void set_range(std::span<const int> groups);
  void keep_own_groups();
  std::size_t normalise();

  const Tabular* table_;
  std::size_t filters_;
  std::vector<int> final_states_;
  StateRange range_;
  std::vector<int> groups_;
  std::vector<double> beliefs_;
  // Scratch.
  std::vector<double> previous_;
  std::vector<double> chosen_;
  std::vector<double> moved_;
  std::vector<double> likelihoods_;
  std::vector<double> by_observation_;  // All zero between calls.
};

}  // namespace fogbench
