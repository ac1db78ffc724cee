#pragma once

// What the solvers that play a weights file share.

#include <memory>
#include <string_view>
#include <vector>

#include "fogbench/solvers/learnt/curves.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::learnt {

// `file` and `checksum`, before the solver's own options.
std::vector<OptionSpec> with_file_options(std::string_view method, std::vector<OptionSpec> own);
OptionSpec transfer_option();

// For SolverEntry::adjust.
void need_a_file(SolverEntry& entry, const Options& options);

// Records the file's checksum in the options, or refuses it if they name another.
WeightsFile open_weights(Options& options, std::string_view method);

// Reports show it beside the return. An episode adds up its measures, so only the first decision
// gives it.
void add_training_cost(const Curves& curves, const Situation& situation, Decision& decision);

}  // namespace fogbench::learnt
