#pragma once

#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench {

// For an offline solver, simulations are trials and steps are backups.
inline double share_spent(const Budget& budget, const Bracket& bracket) {
  if (budget.kind == Budget::Kind::kSeconds) return bracket.seconds / budget.amount;
  return static_cast<double>(budget.kind == Budget::Kind::kSteps ? bracket.backups
                                                                 : bracket.trials) /
         budget.amount;
}

}  // namespace fogbench
