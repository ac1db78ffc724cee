#pragma once

// A planner that plays episodes for a learner to study.

#include <memory>
#include <vector>

#include "fogbench/solvers/episode.hpp"

namespace fogbench {

class Teacher {
 public:
  // `teacher` and `teacher_budget`.
  static std::vector<OptionSpec> options();

  // Throws a UsageError if they name no solver or no budget.
  explicit Teacher(const Options& options);

  // The episode lasts until the next call. Throws a UsageError if the solver does not fit.
  Episode start(std::shared_ptr<const Model> model, std::uint64_t seed, std::uint64_t index);

  [[nodiscard]] const Belief& belief() const { return *belief_; }

 private:
  Configured<SolverEntry> choice_;
  Budget budget_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Belief> belief_;
};

}  // namespace fogbench
