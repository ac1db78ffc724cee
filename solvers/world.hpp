#pragma once

#include <optional>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/solvers/belief/belief.hpp"

namespace fogbench {

// The true state of one episode. Its random numbers depend on the stream and the step alone, so
// all solvers meet the same world.
class World {
 public:
  World(const Model& model, Stream stream);

  void step(RowView action);
  // A step in which the agent only asks, which is recorded as the action past the model's last.
  // The state moves as under `idle`, unless there is none or that would end the episode.
  void wait(std::optional<Cell> idle, double reward);

  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] bool ended() const { return terminal_ != 0; }
  [[nodiscard]] RowView state() const { return state_; }
  [[nodiscard]] RowView visible() const { return state().first(model_->info().visible_width); }
  [[nodiscard]] RowView history() const { return history_; }

  // The random numbers, at this step, of whoever else is in the world.
  [[nodiscard]] Stream bystander_stream() const {
    return stream_.child(~std::uint64_t{0} - steps_);
  }

  // Of the last step.
  [[nodiscard]] RowView previous_state() const { return previous_state_; }
  [[nodiscard]] RowView previous_history() const { return previous_history_; }
  [[nodiscard]] const std::vector<float>& rewards() const { return rewards_; }
  // What that reward is the weighted sum of, if it is one.
  [[nodiscard]] const std::vector<float>& reward_parts() const { return reward_parts_; }
  [[nodiscard]] Evidence evidence() const { return {action_, observation_, visible()}; }

 private:
  const Model* model_;
  Stream stream_;
  Row state_;
  Row history_;
  Row previous_state_;
  Row previous_history_;
  Row action_;
  Row observation_;
  std::vector<float> rewards_;
  std::vector<float> reward_parts_;
  Cell terminal_ = 0;
  int steps_ = 0;
};

}  // namespace fogbench
