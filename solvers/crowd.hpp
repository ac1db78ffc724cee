#pragma once

#include <cstddef>
#include <vector>

#include "fogbench/domains/model.hpp"

namespace fogbench {

// Whether a lane's set, as Model::action_sets gives it, holds the action.
inline bool has_action(ConstColumns sets, std::size_t lane, std::size_t action) {
  return ((sets.at(action / 32, lane) >> (action % 32)) & 1U) != 0;
}

// Lanes that each play an episode of their own, and all that a step produces.
struct Crowd {
  Crowd(const Model& played, std::size_t lanes, Stream start = Stream(0))
      : model(&played),
        count(lanes),
        states(played.info().state_width, lanes),
        histories(played.info().history_width, lanes),
        actions(played.info().actions.width, lanes),
        observations(played.info().observations.width, lanes),
        rewards(played.info().objectives, lanes),
        ended(lanes),
        likelihoods(lanes) {
    played.initial(states.view(), lanes, {start});
  }

  [[nodiscard]] Known known() const { return model->known(states.view(), histories.view()); }

  void act(PolicyId policy, Cell first, std::size_t size, Stream stream) {
    model->act(policy, model->known(states.view().from(first), histories.view().from(first)),
               actions.view().from(first), size, {stream.child(0), first});
  }

  void step(Cell first, std::size_t size, Stream stream) {
    const Columns moving = states.view().from(first);
    const Columns taken = actions.view().from(first);
    const Columns seen = observations.view().from(first);
    model->step({moving, taken, moving, seen, rewards.view().from(first), &ended[first]}, size,
                {stream.child(1), first});
    model->remember(histories.view().from(first), model->known(moving, {}).visible, taken, seen,
                    size);
    if (model->info().has_likelihood) {
      model->log_likelihood(moving, taken, seen, &likelihoods[first], size);
    }
  }

  void restart_ended(Stream stream) {
    for (Cell lane = 0; lane < count; ++lane) {
      if (ended[lane] == 0) continue;
      model->initial(states.view().from(lane), 1, {stream.child(2), lane});
      for (std::size_t cell = 0; cell < histories.view().width; ++cell) {
        histories.view().at(cell, lane) = 0;
      }
    }
  }

  const Model* model;
  std::size_t count;
  Buffer states;
  Buffer histories;
  Buffer actions;
  Buffer observations;
  RealBuffer rewards;
  Row ended;
  std::vector<float> likelihoods;
};

}  // namespace fogbench
