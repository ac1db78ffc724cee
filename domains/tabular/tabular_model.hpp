#pragma once

#include <memory>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// A complete table as a Model, in lanes. A step pays the expected reward of its state and action,
// and ends the episode on reaching a final state. With several groups, a state is its group, which
// is visible, and its place in the group; otherwise it is its index.
std::shared_ptr<const Model> make_tabular_model(Tabular table);

}  // namespace fogbench
