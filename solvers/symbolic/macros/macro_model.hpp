#pragma once

// Rules as a planner's guide (after Veronese, Meli and Farinelli, 2025). In a rollout, the last
// action goes on while a `contd` rule of it holds. Otherwise the first rule that yields a legal
// action decides. A tree's node favours all that any rule yields.
//
// Rules see only what the agent knows: the history gains the domain's hunches, and the last action.

#include <memory>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/solvers/symbolic/ruled_model.hpp"

namespace fogbench::symbolic {

// Throws "FILE:LINE: cause".
std::unique_ptr<RuledModel> with_macros(const Model& model, const Source& rules);

}  // namespace fogbench::symbolic
