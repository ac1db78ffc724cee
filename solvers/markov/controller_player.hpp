#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fogbench/solvers/markov/controller.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::markov {

// Plays a controller for these signals of the token form, which `find` gives before the first
// decision. It draws among the legal actions by their chances, or evenly if they have none.
std::unique_ptr<Solver> make_controller_player(const Model& model, std::vector<Signal> signals,
                                               std::function<Controller()> find, bool repeatable);

}  // namespace fogbench::markov
