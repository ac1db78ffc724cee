#include "fogbench/domains/tabular/tabular.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

void check_limit(double count, std::size_t limit, std::string_view what) {
  if (count <= static_cast<double>(limit)) return;
  throw UsageError(
      fmt::format("the model has at least {} {}; the limit is {}", count, what, limit));
}

}  // namespace

int Tabular::group_of(int state) const {
  return static_cast<int>(std::ranges::upper_bound(group_starts, state) - group_starts.begin()) - 1;
}

int Tabular::largest_group() const {
  int largest = 0;
  for (int index = 0; index < groups(); ++index) largest = std::max(largest, group(index).count);
  return largest;
}

SparseRows Tabular::start_by_group() const {
  SparseRows parts;
  for (int index = 0; index < groups(); ++index) {
    const auto [first, count] = group(index);
    parts.add_dense_row(std::span(start).subspan(first, count));
  }
  return parts;
}

bool Tabular::is_final(int state) const {
  for (int action = 0; action < actions; ++action) {
    const SparseView next = transition(state, action);
    if (next.size() != 1 || next.indices[0] != state || reward(state, action) != 0) return false;
  }
  return true;
}

void check_table_size(double states, double actions, double observations) {
  check_limit(actions, kMaxTableActions, "actions");
  check_limit(observations, kMaxTableObservations, "observations");
  check_limit(states * actions, kMaxTablePairs, "pairs of a state and an action");
}

void check_table_entries(double entries) {
  check_limit(entries, kMaxTableEntries, "nonzero probabilities in one table");
}

}  // namespace fogbench
