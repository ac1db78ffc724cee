#pragma once

// Between the emit form, in which the first state shows an observation, and episodes, in which the
// agent is told only that state's fully observed part.

#include <memory>

#include "fogbench/domains/model.hpp"
#include "fogbench/solvers/markov/controller.hpp"

namespace fogbench::markov {

// A model whose agent knows at the start what the emit form's does, so that its optimum is the
// form's.
std::shared_ptr<const Model> showing_first_signal(const EmissionForm& emit);

// The controller for the token form of the same table. At the token it guesses the first
// observation by its chances, which loses nothing if the fully observed part gives it away.
Controller guessing_first_signal(const Controller& controller, const EmissionForm& emit,
                                 const EmissionForm& token);

}  // namespace fogbench::markov
