#pragma once

#include <span>

#include "fogbench/solvers/markov/objective.hpp"
#include "fogbench/solvers/markov/restarts.hpp"

namespace fogbench::markov {

// Moves a row to the nearest point of the simplex. `sorted` is scratch.
void project_on_simplex(std::span<double> row, Numbers& sorted);

// Projected gradient ascent to a local maximum, whose value it returns. Each row's gradient is
// divided by how often its view is met, so that rare views move as fast as common ones. The step
// doubles after a sufficient rise and otherwise halves.
double ascend(Objective& objective, Controller& controller, Leash& leash);

}  // namespace fogbench::markov
