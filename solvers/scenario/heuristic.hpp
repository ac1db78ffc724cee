#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fogbench/solvers/budget.hpp"
#include "fogbench/solvers/scenario/mode_policy.hpp"
#include "fogbench/solvers/scenario/settings.hpp"

namespace fogbench::scenario {

// What holds for a whole decision.
struct Outlook {
  Stream stream{0};
  int steps_left = 0;   // Until the episode's cap.
  int depth_limit = 0;  // Beliefs this deep are never expanded.
  int rollout_end = 0;
  std::size_t most_particles = 0;  // That the budget allows in a belief.
  Clock::time_point deadline = Clock::time_point::max();
};

// One side's first bound on new beliefs, with one thread's scratch.
class Heuristic {
 public:
  Heuristic(const Model& model, const BoundSource& source, std::size_t lanes);

  // Values the lanes of `batch`, which lie at `depth` and whose parent has this history.
  // Returns the model steps that this took.
  std::uint64_t evaluate(Successors& batch, std::size_t count, RowView history, int depth,
                         const Outlook& outlook);

  // The outcome is a value for each lane, which means nothing if the lane has ended...
  [[nodiscard]] const float* values() const { return values_.data(); }
  // ...unless one action must serve a whole set. Then it is an index for each lane, and this gives
  // the sum over a set of them. Null weights are ones.
  [[nodiscard]] bool needs_sets() const { return source_.kind == BoundSource::Kind::kSets; }
  [[nodiscard]] const Cell* indices() const { return indices_.data(); }
  [[nodiscard]] float set_value(const Cell* indices, const float* weights, std::size_t count) const;

  // The first action of the default policy, if the bound comes from one.
  std::optional<Cell> first_action(ConstColumns states, std::size_t count, RowView history,
                                   const Outlook& outlook);

 private:
  std::uint64_t roll_out(Successors& batch, std::size_t count, RowView history, int depth,
                         const Outlook& outlook);
  [[nodiscard]] float trivial_value(int steps) const;

  const Model* model_;
  BoundSource source_;
  AlignedVector<float> values_;
  AlignedVector<Cell> indices_;
  AlignedVector<Cell> steps_left_;
  AlignedVector<Cell> one_key_;
  Buffer histories_;
  std::optional<ModePolicy> mode_;
};

}  // namespace fogbench::scenario
