#pragma once

#include <vector>

#include "fogbench/domains/tabular/action_values.hpp"
#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// The value, in each state of one group, of a plan that begins with `action`.
struct AlphaVector {
  int action = 0;
  std::vector<double> values;

  bool operator==(const AlphaVector&) const = default;
};

// A policy that plays the action of the vector with the highest mean under its belief.
struct AlphaPolicy {
  std::vector<std::vector<AlphaVector>> groups;  // None is empty.

  // One vector for each group and action.
  static AlphaPolicy from(const ActionValues& values, const Tabular& table);

  // Of the vectors whose action is in the set `allowed`; of all, if that is left empty.
  // Null if there is none.
  [[nodiscard]] const AlphaVector* best(int group, SparseView belief, RowView allowed = {}) const;

  [[nodiscard]] double at_start(const Tabular& table) const;
  [[nodiscard]] std::size_t size() const;

  bool operator==(const AlphaPolicy&) const = default;
};

}  // namespace fogbench
