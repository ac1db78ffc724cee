#pragma once

// Where an advised agent's policies come from: a file, or SARSOP.

#include <cstdint>
#include <string>

#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::advice {

// Suggestions lead to beliefs that a plain search never visits, and a suggester needs a good action
// in every state. So a model that knows nothing of suggestions is solved from everywhere.
enum class Coverage : std::uint8_t { kFromStart, kEverywhere };

Solution solve_policy(const Tabular& table, Coverage coverage, const Budget& budget,
                      const SolveSetup& setup);

// Reads `file` or, if that is empty, solves the model on one thread. A study does either once for
// all its cells. Throws a UsageError if the file is bad, or can be told to be for another model.
AlphaPolicy obtain_policy(const Tabular& table, Coverage coverage, const Budget& budget,
                          const std::string& file);

}  // namespace fogbench::advice
