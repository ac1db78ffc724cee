#include "fogbench/solvers/vopp/stepper.hpp"

#include <algorithm>

#include "fogbench/solvers/scenario/grouping.hpp"

namespace fogbench::vopp {

Stepper::Stepper(const Model& model, const Settings& settings)
    : model_(&model),
      rolls_out_(!settings.leaves.bound),
      leaves_(model, settings.leaves, kSlice),
      histories_(model.info().history_width, kSlice),
      terminal_(kSlice),
      steps_left_(kSlice) {}

void Stepper::step(Batch& batch, std::size_t first, std::size_t count, std::span<const Run> runs,
                   const Preferences& tree, const Place& place) {
  const bool needs_histories = place.last && rolls_out_;
  const Columns histories = histories_.view();
  auto run = std::ranges::upper_bound(runs, first, {}, &Run::first) - 1;
  for (std::size_t lane = first; lane < first + count; ++run) {
    const std::size_t size = std::min<std::size_t>(run->first + run->count, first + count) - lane;
    std::fill_n(&batch.actions[lane], size, run->arm->action);
    for (std::size_t cell = 0; needs_histories && cell < histories.width; ++cell) {
      std::fill_n(&histories.at(cell, lane - first), size, tree.history(*run->node)[cell]);
    }
    lane += size;
  }

  const Columns particles = batch.particles.view().from(first);
  const Columns states = particles.slice(0, particles.width - 1);
  const Columns observations = batch.observations.view().from(first);
  const Columns actions{&batch.actions[first], 0, 1};
  const ConstColumns visible = states.slice(0, model_->info().visible_width);
  const Noise noise{.stream = place.stream, .keys = particles.column(states.width)};
  model_->step(
      {states, actions, states, observations, {&batch.rewards[first], 0, 1}, terminal_.data()},
      count, noise.child(kWidestBatch));
  steps_ += count;
  scenario::sign(observations.slice(0, 1), visible, terminal_.data(), &batch.signatures[first],
                 count);
  if (!place.last) return;

  if (place.steps_left == 0) {
    std::fill_n(&batch.estimates[first], count, 0.0F);
    return;
  }
  if (rolls_out_) {
    model_->remember(histories, visible, actions, observations, count);
    std::ranges::transform(terminal_, steps_left_.begin(),
                           [&](Cell ended) { return ended != 0 ? 0 : place.steps_left; });
  }
  steps_ +=
      leaves_.estimate({states, histories, steps_left_.data(), {&batch.estimates[first], 0, 1}},
                       count, noise.child(kWidestBatch + 1));
}

}  // namespace fogbench::vopp
