#pragma once

#include <span>

#include "fogbench/solvers/offline/sarsop/bounds.hpp"
#include "fogbench/solvers/offline/sarsop/grid.hpp"

namespace fogbench::sarsop {

// How many beliefs, beside the corners, a leap may take after this many backups; 0 for no leap.
// It keeps a leap's cost in proportion to the search so far.
std::size_t leap_size(const Tabular& table, std::uint64_t backups);

// Solves a grid of these nodes' beliefs, and adds what it finds to the bounds and to the nodes.
void leap(std::span<Node* const> nodes, Bounds& bounds, BeliefGraph& graph,
          const Impatience& give_up);

}  // namespace fogbench::sarsop
