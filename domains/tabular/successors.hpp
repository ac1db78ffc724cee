#pragma once

#include <span>
#include <vector>

#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// One thing that the agent may learn from a step, and the belief that it leads to.
struct Successor {
  int group = 0;
  int observation = 0;
  double probability = 0;
  // The belief times `probability`, indexed from the group's first state.
  SparseView weights;
};

// Bayes' rule for every observation at once, in time proportional to the nonzeros touched.
// A result lasts until the next call, and its order depends on the arguments alone.
class Successors {
 public:
  explicit Successors(const Tabular& table);

  // Of a belief whose indices count from the state `first`.
  std::span<const Successor> of(SparseView belief, int first, int action) {
    return split(predict(belief, first, action), action);
  }

  // Of a distribution over the states that the action reached.
  std::span<const Successor> split(SparseView reached, int action);

 private:
  SparseView predict(SparseView belief, int first, int action);
  // Splits the part of `reached` that lies in one group, writing from the entry `used` on.
  std::size_t split_group(SparseView reached, int group, int action, std::size_t used);

  const Tabular* table_;
  std::vector<double> mass_;  // By state; all zero between calls.
  std::vector<int> reached_states_;
  std::vector<double> reached_mass_;
  std::vector<int> cursor_;  // By observation; all zero between calls.
  std::vector<int> indices_;
  std::vector<double> weights_;
  std::vector<Successor> successors_;
};

}  // namespace fogbench
