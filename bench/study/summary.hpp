#pragma once

#include "fogbench/bench/report/targets.hpp"
#include "fogbench/bench/study/results.hpp"

namespace fogbench {

// What a user may ask of a summary.
struct Questions {
  std::string baseline = {};  // A solver's label. Empty: compare the solvers with each other.
  std::vector<Target> targets = {};
};

// Every cell's statistics, how the cells compare, and notes on whatever a reader should know before
// trusting them. docs/reports.md lists the keys. The order of the rows makes no difference to the
// returns. Throws a UsageError if a question names a solver or a domain that the study lacks.
Json summarize(const Results& results, const Questions& questions = {});

}  // namespace fogbench
