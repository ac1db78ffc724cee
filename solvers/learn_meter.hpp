#pragma once

#include <mutex>
#include <string>

#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// A learner's budget and its progress line. Any thread may call it.
class LearnMeter {
 public:
  // The setup outlives it. `usual` is the budget unless the setup has one.
  LearnMeter(const LearnSetup& setup, std::string_view usual);

  // Counts the effort and shows progress. False if the work in hand must stop short. A counted
  // budget never stops it so, or the threads' pace would change the result: it ends at `over`.
  bool spend(const Effort& effort = {});
  // For a method that may end before its budget does, `done` is its own share of the work.
  void set_status(std::string status, double done = 0);

  // The share of the budget that is spent, up to 1.
  [[nodiscard]] double spent() const;
  [[nodiscard]] bool over() { return !spend() || spent() >= 1; }
  // "finished" if it is not over.
  [[nodiscard]] std::string_view stop_reason() const;

 private:
  const LearnSetup* setup_;
  Budget budget_;
  mutable std::recursive_mutex mutex_;  // Guards the rest, and the calls of setup_->report.
  Effort effort_;
  std::string status_;
  double done_ = 0;
  bool interrupted_ = false;
};

}  // namespace fogbench
