#pragma once

#include <span>

#include "fogbench/domains/model.hpp"
#include "fogbench/solvers/budget.hpp"

namespace fogbench::vopp {

// An iteration's simulations at one level, after their step. Lanes at one node are neighbours, and
// so are those that took one arm, so the tree is touched once for each such run and not for each
// lane.
struct Batch {
  Batch() = default;
  Batch(const ModelInfo& info, std::size_t lanes)
      : particles(info.state_width + 1, lanes),
        observations(info.observations.width, lanes),
        actions(lanes + kWidestLanes),
        signatures(lanes),
        rewards(lanes),
        estimates(lanes) {}

  Buffer particles;  // A state, and then the key of its random numbers.
  Buffer observations;
  AlignedVector<Cell> actions;
  AlignedVector<Cell> signatures;
  AlignedVector<float> rewards;
  AlignedVector<float> estimates;  // At the last level.
};

// Where an iteration stands.
struct Place {
  Stream stream{0};  // Of this level.
  Cell iteration = 0;
  int level = 0;  // Of the nodes that the lanes have just left.
  bool last = false;
  int steps_left = 0;  // After this step.
  Clock::time_point deadline = Clock::time_point::max();

  // Once it is, the iteration is abandoned wherever it stands.
  [[nodiscard]] bool late() const { return Clock::now() > deadline; }
};

}  // namespace fogbench::vopp
