#pragma once

// Binning makes a continuous domain fit planners that need discrete actions or observations.
//
// A binned observation is the name of its bin, followed by the reading itself. Search trees branch
// on the first cell alone, while the belief and the history still get the reading. So a planner on
// a binned domain meets the same worlds with the same filter as one on the continuous domain.

#include <vector>

#include "fogbench/domains/domain.hpp"

namespace fogbench {

// One cell of a continuous action: an interval, cut into equal parts whose middles are the choices.
struct ActionAxis {
  float lowest = 0;
  float highest = 0;
  int parts = 0;  // 0 leaves it to the option `action_bins`.
};

// Gives a domain whose observations are real numbers the option `observation_bin` and, if its
// actions have these axes, the option `action_bins`. Left at 0, they change nothing.
DomainEntry with_binning(DomainEntry entry, std::vector<ActionAxis> axes = {});

}  // namespace fogbench
