#pragma once

#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::samples {

inline Solution solve(const Model& model, std::string_view text, const SolveSetup& setup = {}) {
  Configured<SolverEntry> solver = Registry<SolverEntry>::configure(text);
  return solver.entry->solve(model, solver.options, setup);
}

}  // namespace fogbench::samples
