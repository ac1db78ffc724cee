#pragma once

#include <functional>

#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// A belief that is known only by its samples, as probabilities over a group's states. They last
// until `storage` is next changed.
SparseView estimate_belief(const Model& model, const Belief& belief, int group, Stream stream,
                           SparseRows& storage);

// The entry of a solver that finds alpha vectors offline. `solve` serves the command of that name.
// In an episode the solver plays its policy, which it finds before the first decision or, given the
// option `file` that this adds, reads.
SolverEntry offline_entry(Description about, Needs::Table needs, const SolverEntry::Solve& solve);

}  // namespace fogbench
