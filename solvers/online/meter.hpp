#pragma once

#include <cstddef>
#include <cstdint>

#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// One worker's share of a decision's budget. It sets the width of each wave, so that a wave is
// never more than a quarter of the share, and the last one ends with the budget.
class Meter {
 public:
  struct Lanes {
    std::size_t widest = 1;
    std::uint64_t simulations_each = 1;  // What one lane spends...
    std::uint64_t most_steps_each = 1;   // ...at most.
    bool shares_tree = false;
  };

  // A counted budget is split in advance, so that workers share no counter and results repeat.
  // Worker 0 always gets one wave, since the decision needs an action.
  void restart(const Budget& budget, Clock::time_point start, const Lanes& lanes, int worker,
               int workers);

  // The width of the next wave, given what the worker has spent; 0 if it must stop.
  std::size_t next_width(const Effort& spent);

  static StopReason stop_reason(const Budget& budget);

 private:
  double affordable_in_time();

  Budget::Kind kind_ = Budget::Kind::kSeconds;
  double share_ = 0;
  Clock::time_point start_;
  Lanes lanes_;
  bool owes_a_wave_ = false;
  std::size_t last_width_ = 0;
  double last_seconds_ = 0;
  double seconds_per_lane_ = 0;  // In the latest wave, of this decision or an earlier one.
};

}  // namespace fogbench
