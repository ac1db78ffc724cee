#pragma once

// What `solve` and `learn` share: stopping early without loss, and showing what was found.

#include <string>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench {

// From now on the first Ctrl-C only makes interrupted() true; a second ends the program.
void stop_at_interrupt();
bool interrupted();

void add_figures(const Figures& figures, Json& result);

// A line for each value of the result that is not a list, and then the rows.
std::string findings_text(const Json& result, const TextRows& rows);

}  // namespace fogbench
