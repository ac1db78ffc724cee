#pragma once

#include "fogbench/solvers/objectives/front.hpp"
#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::objectives {

// The option `reference`: the point from which hypervolume is measured.
OptionSpec reference_option();
Value read_reference(Options& options, const Model& model);

// Adds a front to what `solve` shows, with its hypervolume and expected utility.
void describe_front(Front front, const Value& reference, const Model& model, Solution& solution);

}  // namespace fogbench::objectives
