#pragma once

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

  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] bool ended() const { return terminal_ != 0; }
  [[nodiscard]] RowView state() const { return state_; }
  [[nodiscard]] RowView visible() const { return state().first(model_->info().visible_width); }
  [[nodiscard]] RowView history() const { return history_; }

  // Of the last step.
  [[nodiscard]] const std::vector<float>& rewards() const { return rewards_; }
  // What that reward is the weighted sum of, if it is one.
  [[nodiscard]] const std::vector<float>& reward_parts() const { return reward_parts_; }
  [[nodiscard]] Evidence evidence() const { return {action_, observation_, visible()}; }

 private:
  const Model* model_;
  Stream stream_;
  Row state_;
  Row history_;
  Row action_;
  Row observation_;
  std::vector<float> rewards_;
  std::vector<float> reward_parts_;
  Cell terminal_ = 0;
  int steps_ = 0;
};

}  // namespace fogbench
