#pragma once

// Gives a planner a file of rules as its rollout policy, by wrapping the model that it searches.

#include <string>
#include <vector>

#include "fogbench/solvers/solver.hpp"

namespace fogbench::symbolic {

// Adds `rules` and, if a rollout may read the state that it simulates, `policy`.
std::vector<OptionSpec> with_rule_options(std::vector<OptionSpec> own, bool reads_states);

// `rollout_option` is the planner's option that names a rollout policy.
using MakeSolver = decltype(SolverEntry::make);
MakeSolver guided_by_rules(MakeSolver make, std::string rollout_option);

}  // namespace fogbench::symbolic
