#pragma once

#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// Puts the options that the domain suggests for this solver in place of its defaults.
void prefer_domain_options(Configured<SolverEntry>& solver, const Model& model);

}  // namespace fogbench
