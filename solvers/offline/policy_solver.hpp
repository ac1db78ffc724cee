#pragma once

#include <functional>

#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// The entry of a solver that finds alpha vectors offline. `solve` serves the command of that name.
// In an episode the solver plays its policy, which it finds before the first decision or, given the
// option `file` that this adds, reads.
SolverEntry offline_entry(Description about, Needs::Table needs, const SolverEntry::Solve& solve);

}  // namespace fogbench
