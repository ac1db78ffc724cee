#pragma once

#include <vector>

#include "fogbench/solvers/advice/shortlists.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::advice {

// An alpha-vector policy, laid out so that its best vector is found in SIMD lanes. Of equal
// vectors the first wins. It remembers its answers, so one thread at a time may use it.
class Playbook {
 public:
  Playbook(AlphaPolicy policy, const Tabular& table);

  // π(b) and V(b), among the actions in `allowed` or, if that is empty, among all. If no vector
  // has an allowed action, the first allowed action. The belief need not sum to 1.
  [[nodiscard]] ActionValue best(int group, SparseView belief, RowView allowed = {}) const;

  // π(s) for each state of the table.
  [[nodiscard]] std::vector<Cell> state_actions(const Tabular& table) const;
  // Q(s, a): the value of taking a with certainty of s, and of following the policy from there.
  // Unlike the MDP's, it counts on the state becoming hidden again.
  [[nodiscard]] ActionValues action_values(const Tabular& table) const;

 private:
  struct Answer {
    std::uint64_t key = 0;
    Cell action = 0;
    double value = 0;
  };

  [[nodiscard]] static Answer search(const sarsop::AlphaSet& set, SparseView belief);
  [[nodiscard]] Answer recall(int group, SparseView belief) const;

  std::vector<sarsop::AlphaSet> groups_;
  mutable std::vector<Shortlists> shortlists_;
  // By a hash of the belief. Episodes begin alike, and their first beliefs are also the widest.
  mutable std::vector<Answer> answers_ = std::vector<Answer>(std::size_t{1} << 16);
};

inline bool contains(RowView set, Cell action) {
  return ((set[action / 32] >> (action % 32)) & 1U) != 0;
}

}  // namespace fogbench::advice
