#include "fogbench/solvers/world.hpp"

#include <algorithm>

namespace fogbench {

World::World(const Model& model, Stream stream)
    : model_(&model),
      stream_(stream),
      state_(model.info().state_width),
      history_(model.info().history_width),
      observation_(model.info().observations.width),
      rewards_(model.info().objectives) {
  model.initial(single(state_), 1, {stream_.child(0)});
}

void World::step(RowView action) {
  action_.assign(action.begin(), action.end());
  previous_state_ = state_;
  previous_history_ = history_;
  ++steps_;
  if (const Model* unweighted = model_->unweighted()) {
    // The same noise gives the same step.
    Row unused(state_.size());
    reward_parts_.resize(unweighted->info().objectives);
    unweighted->step({single(state_), single(action_), single(unused), single(observation_),
                      single(reward_parts_), &terminal_},
                     1, {stream_.child(steps_)});
  }
  model_->step({single(state_), single(action_), single(state_), single(observation_),
                single(rewards_), &terminal_},
               1, {stream_.child(steps_)});
  model_->remember(single(history_), repeated(visible()), single(action_), single(observation_), 1);
}

void World::wait(std::optional<Cell> idle, double reward) {
  step(Row{idle.value_or(0)});
  if (!idle || ended()) state_ = previous_state_;
  history_ = previous_history_;
  terminal_ = 0;
  action_ = {static_cast<Cell>(model_->info().actions.count)};
  std::ranges::fill(observation_, 0);
  std::ranges::fill(reward_parts_, 0.0F);
  rewards_.front() = static_cast<float>(reward);
}

}  // namespace fogbench
