#pragma once

#include <cstdint>

#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::sarsop {

struct Settings {
  Budget budget;
  double precision = 1e-3;
  std::int64_t memory_mb = 2048;
  std::int64_t trials = 0;  // Under way at once; 0 suits them to the threads.
  // Beliefs from which trials also set out, one a row and each within a group. A row's sum weighs
  // its gap against the start's.
  SparseRows further_roots = {};
};

// Starts from the table's blind and fast informed bounds. The bracket is the start belief's.
Solution solve(const Tabular& table, const ActionValues& blind, const ActionValues& informed,
               const Settings& settings, const SolveSetup& setup);

}  // namespace fogbench::sarsop
