#pragma once

#include <span>

#include "fogbench/solvers/markov/objective.hpp"
#include "fogbench/solvers/markov/restarts.hpp"

namespace fogbench::markov {

// Moves a row to the nearest point of the simplex. `sorted` is scratch.
void project_on_simplex(std::span<double> row, Numbers& sorted);

// Climbs to a local maximum, and returns its value, by spectral projected gradient (Birgin,
// Martínez and Raydan, 2000). Each row's gradient is divided by how often its view is met, so that
// rare views move as fast as common ones.
double ascend(Objective& objective, Controller& controller, Leash& leash);

}  // namespace fogbench::markov
