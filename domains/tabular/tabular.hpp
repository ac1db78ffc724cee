#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fogbench/domains/tabular/sparse_rows.hpp"

namespace fogbench {

// The limits of the tabular form. At the limits a table takes about 2 GB.
inline constexpr std::size_t kMaxTableActions = std::size_t{1} << 16;
inline constexpr std::size_t kMaxTableObservations = std::size_t{1} << 24;
inline constexpr std::size_t kMaxTablePairs = std::size_t{1} << 24;    // States × actions.
inline constexpr std::size_t kMaxTableEntries = std::size_t{1} << 26;  // Nonzeros in a matrix.

// The states that share one value of the fully observed variables.
struct StateRange {
  int first = 0;
  int count = 0;
};

// A POMDP as sparse matrices. Taking action a in state s earns reward(s, a), moves to s' drawn
// from transition(s, a) and emits an observation drawn from emission(s', a). The agent is also
// told the group of every state that it is in, the first included.
struct Tabular {
  int states = 0;
  int actions = 0;
  int observations = 0;
  double discount = 0;

  // States are ordered by their fully observed part: group g is [group_starts[g], [g + 1]).
  std::vector<int> group_starts;
  std::vector<double> start;
  // One row or element for each pair(state, action).
  SparseRows transitions;
  SparseRows emissions;         // No rows in a table of the dynamics alone.
  std::vector<double> rewards;  // Expected over the next state and the observation.

  // Each may be empty.
  std::vector<std::string> state_names;
  std::vector<std::string> action_names;
  std::vector<std::string> observation_names;

  [[nodiscard]] std::size_t pairs() const { return pair(0, actions); }
  [[nodiscard]] std::size_t pair(int state, int action) const {
    return (static_cast<std::size_t>(action) * states) + state;
  }
  [[nodiscard]] SparseView transition(int state, int action) const {
    return transitions.row(pair(state, action));
  }
  [[nodiscard]] SparseView emission(int next_state, int action) const {
    return emissions.row(pair(next_state, action));
  }
  [[nodiscard]] double reward(int state, int action) const { return rewards[pair(state, action)]; }

  [[nodiscard]] int groups() const { return static_cast<int>(group_starts.size()) - 1; }
  [[nodiscard]] StateRange group(int index) const {
    return {group_starts[index], group_starts[index + 1] - group_starts[index]};
  }
  [[nodiscard]] int group_of(int state) const;
  [[nodiscard]] int largest_group() const;

  // Row g is the part of the start belief in group g, indexed from the group's first state.
  [[nodiscard]] SparseRows start_by_group() const;

  // Whether every action stays in the state and earns nothing, so that an episode may end there.
  [[nodiscard]] bool is_final(int state) const;
};

// Throws a UsageError that names the limit if a table of this size would pass one. The sizes are
// real numbers, so that a product of variables cannot overflow.
void check_table_size(double states, double actions, double observations);
void check_table_entries(double entries);

}  // namespace fogbench
