#pragma once

// Where an advised agent's policies come from: a file, or SARSOP.

#include <string>

#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::advice {

// A model to solve.
struct Task {
  const Tabular& table;
  bool wide = false;  // Search from the beliefs that noisy suggestions lead to, as well.
  int types = 0;      // If it has the ask action, the types that its states run through.
};

Solution solve_policy(const Task& task, const Budget& budget, const SolveSetup& setup);

// Reads `file` or, if that is empty, solves the model on one thread. A study does either once for
// all its cells. Throws a UsageError if the file is bad, or can be told to be for another model.
AlphaPolicy obtain_policy(const Task& task, const Budget& budget, const std::string& file);

}  // namespace fogbench::advice
