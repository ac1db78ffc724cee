#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// One option of a cell's domain, solver or belief, and the values to try it at.
struct Sweep {
  struct Value {
    std::string text;
    std::string origin;  // "FILE:LINE: " for messages.
  };

  SweptOption::Of of = SweptOption::Of::kSolver;
  std::string name;
  std::vector<Value> values;
};

// A copy of `cell` for each combination of the values; the last sweep varies fastest. Throws a
// UsageError for a value that its option does not take, or for more cells than a study may have.
std::vector<StudyCell> swept_cells(const StudyCell& cell, const std::vector<Sweep>& sweeps);

}  // namespace fogbench
