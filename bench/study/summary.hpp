#pragma once

#include "fogbench/bench/study/results.hpp"

namespace fogbench {

// Every cell's statistics, and notes on whatever a reader should know before trusting them.
// docs/studies.md lists the keys. The order of the rows makes no difference to the returns.
Json summarize(const Results& results);

}  // namespace fogbench
