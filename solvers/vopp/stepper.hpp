#pragma once

#include <span>
#include <utility>

#include "fogbench/solvers/vopp/batch.hpp"
#include "fogbench/solvers/vopp/settings.hpp"

namespace fogbench::vopp {

// The model's side of an iteration, for one thread: it steps slices of the batch.
class alignas(64) Stepper {
 public:
  static constexpr std::size_t kSlice = 512;

  Stepper(const Model& model, const Settings& settings);

  // Steps up to kSlice lanes from `first` by the actions of the level's `runs`, and at the last
  // level estimates what they are worth.
  void step(Batch& batch, std::size_t first, std::size_t count, std::span<const Run> runs,
            const Preferences& tree, const Place& place);

  [[nodiscard]] std::uint64_t take_steps() { return std::exchange(steps_, 0); }

 private:
  const Model* model_;
  bool rolls_out_;
  LeafEstimator leaves_;
  Buffer histories_;
  AlignedVector<Cell> terminal_;
  AlignedVector<Cell> steps_left_;
  std::uint64_t steps_ = 0;
};

}  // namespace fogbench::vopp
