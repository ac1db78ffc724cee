#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// A value for each state and action. The best action's mean under a belief bounds its value.
struct ActionValues {
  int actions = 0;
  std::vector<double> values;  // State after state.

  [[nodiscard]] std::span<const double> of(int state) const {
    return std::span(values).subspan(static_cast<std::size_t>(state) * actions, actions);
  }
  [[nodiscard]] double best(int state) const;

  // The best action's mean under a belief whose indices count from the state `first`.
  [[nodiscard]] double at_belief(SparseView belief, int first) const;
  // The same at the start, where the agent knows its group.
  [[nodiscard]] double at_start(const Tabular& table) const;
  // The mean at the start of each state's best value, as if the agent knew its state.
  [[nodiscard]] double at_start_corners(const Tabular& table) const;
};

// Throws a UsageError if the discount is 1, as each of the functions below does.
void require_discounting(const Tabular& table);

// Upper: the value of acting once and seeing the state from then on (Littman et al., 1995).
ActionValues qmdp_values(const Tabular& table);
// Upper, and never above QMDP: the fast informed bound, in which each state is revealed one step
// late (Hauskrecht, 2000). It alone needs the emissions.
ActionValues fib_values(const Tabular& table, const ActionValues& qmdp);
// Lower: the value of repeating the action for ever.
ActionValues blind_values(const Tabular& table);

}  // namespace fogbench
