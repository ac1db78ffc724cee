#pragma once

#include <vector>

#include "fogbench/domains/tabular/files/conditional.hpp"
#include "fogbench/domains/tabular/files/reward_function.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// A model as a file states it. A .pomdp file is the case of one variable in each role.
struct FactoredModel {
  double discount = 0;
  // The n-th next-state variable belongs to the n-th state variable. The tables below point into
  // this list, so it is complete before the first of them is made.
  std::vector<Variable> variables;
  // Each list holds one table for every variable of its role, and stands for their product.
  std::vector<Conditional> start;
  std::vector<Conditional> transitions;
  std::vector<Conditional> emissions;
  std::vector<RewardFunction> rewards;  // Summed.

  // The variables of one role: the fully observed first, and otherwise as declared.
  [[nodiscard]] JointIndex joint(Variable::Role role) const;
};

// Multiplies the factors out. Throws a UsageError, naming a line of `source`, for a bad row.
Tabular flatten(FactoredModel& model, const Source& source);

}  // namespace fogbench
