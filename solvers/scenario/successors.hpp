#pragma once

#include <cstddef>

#include "fogbench/domains/model.hpp"

namespace fogbench::scenario {

// Particles are columns: those of the state, then a key that fixes all its luck, then any others.
// A particle's step at depth d draws on this stream, whatever the action and whoever asks, so the
// tree and its rollouts meet the same luck. Model::rollout numbers its streams in the same way.
inline Noise luck_at(Stream decision, int depth, const Cell* keys) {
  return {.stream = decision.child((2ULL * depth) + 1), .keys = keys};
}

// The outcomes of a batch of steps. Each column has a register's room to spare.
struct Successors {
  Successors(const ModelInfo& info, std::size_t particle_width, std::size_t lanes)
      : state_width(info.state_width),
        visible_width(info.visible_width),
        sight_width(info.observations.discrete() ? 1 : info.observations.width),
        particles(particle_width, lanes + kWidestLanes),
        observations(info.observations.width, lanes + kWidestLanes),
        actions(lanes + kWidestLanes),
        rewards(actions.size()),
        terminal(actions.size()),
        signatures(actions.size()) {}

  [[nodiscard]] Columns states() { return particles.view().slice(0, state_width); }
  // What tells observations apart: of a binned one, only its bin.
  [[nodiscard]] Columns sights() { return observations.view().slice(0, sight_width); }
  [[nodiscard]] Columns visible() { return particles.view().slice(0, visible_width); }
  [[nodiscard]] Cell* keys() { return particles.view().column(state_width); }
  [[nodiscard]] Columns action_column() { return {actions.data(), actions.size(), 1}; }

  // Steps the particles `from` into the lanes that start at `first`. Only their states are written.
  void step(const Model& model, ConstColumns from, ConstColumns taken, Stream decision, int depth,
            std::size_t first, std::size_t count) {
    model.step(
        {from.slice(0, state_width), taken, states().from(first), observations.view().from(first),
         RealColumns{&rewards[first], rewards.size(), 1}, &terminal[first]},
        count, luck_at(decision, depth, from.column(state_width)));
  }

  std::size_t state_width;
  std::size_t visible_width;
  std::size_t sight_width;
  Buffer particles;
  Buffer observations;
  AlignedVector<Cell> actions;
  AlignedVector<float> rewards;
  AlignedVector<Cell> terminal;
  AlignedVector<Cell> signatures;  // See grouping.hpp.
};

}  // namespace fogbench::scenario
