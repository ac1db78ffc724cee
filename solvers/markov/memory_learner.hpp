#pragma once

#include "fogbench/solvers/markov/discrepancy.hpp"
#include "fogbench/solvers/markov/memory_learning.hpp"
#include "fogbench/solvers/markov/softmax_adam.hpp"

namespace fogbench::markov {

// Memory updates that start at random and descend the discrepancy. A policy here is the chances of
// the actions, view by action.
class MemoryLearner {
 public:
  MemoryLearner(const EmissionForm& form, const MemorySettings& settings, Stream stream);

  // The discrepancy of a policy with the present updates.
  double measure(const Numbers& policy);
  // Measures it, and then takes one step.
  double iterate(const Numbers& policy);

  // For each view and action, the chances of the next memory states.
  [[nodiscard]] const Numbers& updates() const { return updates_.chances(); }
  // Of what was last measured.
  [[nodiscard]] double discounted_return() const { return discrepancy_.discounted_return(); }

 private:
  Controller controller_;
  Discrepancy discrepancy_;
  SoftmaxAdam updates_;
  Numbers descent_;
};

}  // namespace fogbench::markov
