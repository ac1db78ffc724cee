#pragma once

#include <cmath>
#include <cstdint>

#include "fogbench/solvers/solver.hpp"

namespace fogbench::scenario {

// One worker's share of a decision's budget. Half an expansion is worth nothing, so the worker
// asks before each whether it will fit. A "simulation" is one expansion: both add one node.
class Allowance {
 public:
  // What expanding a belief costs for each of its particles.
  struct Price {
    double seconds = 0;  // As measured at the root.
    double most_steps = 0;
  };

  Allowance() = default;
  // `root` is the work done before the workers start. The rest of a counted budget is split in
  // advance, so that they share no counter.
  Allowance(const Budget& budget, Clock::time_point start, const Effort& root, Price price,
            int worker, int workers)
      : kind_(budget.kind), share_(budget.amount), start_(start), price_(price) {
    if (budget.counted()) {
      share_ = std::floor((budget.amount - counted(root) + (workers - 1 - worker)) / workers);
    }
  }

  // `spent` is the worker's own.
  [[nodiscard]] bool affords(std::size_t particles, const Effort& spent) const {
    const auto size = static_cast<double>(particles);
    if (kind_ == Budget::Kind::kSeconds) {
      return seconds_since(start_) + (size * price_.seconds) + kSecondsToConclude < share_;
    }
    return counted(spent) + (kind_ == Budget::Kind::kSteps ? size * price_.most_steps : 1) <=
           share_;
  }

 private:
  // For the last backup, and the choice of an action.
  static constexpr double kSecondsToConclude = 5e-6;

  [[nodiscard]] double counted(const Effort& effort) const {
    return static_cast<double>(kind_ == Budget::Kind::kSteps ? effort.model_steps
                                                             : effort.simulations);
  }

  Budget::Kind kind_ = Budget::Kind::kSimulations;
  double share_ = 0;
  Clock::time_point start_;
  Price price_;
};

}  // namespace fogbench::scenario
