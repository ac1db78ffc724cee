#pragma once

#include <deque>
#include <vector>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/vopp/brancher.hpp"
#include "fogbench/solvers/vopp/stepper.hpp"

namespace fogbench::vopp {

// A tree, and the threads that take batches down it a level at a time. They share out lanes to step
// them and whole runs to branch them, so no two touch one node, and the tree is the same on any
// number of threads.
class Iterations {
 public:
  Iterations(const Model& model, const Settings& settings);

  // Makes room for batches of `lanes`, and makes this much of the tree's memory resident.
  void reserve(std::size_t lanes, std::size_t bytes);
  [[nodiscard]] std::size_t widest() const { return sources_.size(); }

  // The situation must last until the next restart. Throws a UsageError if the root does not fit.
  void restart(const Situation& situation, Stream stream);

  // One pass of `lanes` simulations, `levels` deep in the tree and `depth` with their rollouts, and
  // its backup. If the arena fills or the deadline passes, this is false: the root's preferences
  // stay as they were, and the search must end.
  bool run(std::size_t lanes, int levels, int depth, Clock::time_point deadline);

  [[nodiscard]] std::size_t root_actions() const { return root_->tried + root_->untried; }
  [[nodiscard]] std::span<const Arm> root_arms();
  [[nodiscard]] const Effort& effort() const { return effort_; }
  [[nodiscard]] int threads_used() const { return threads_used_; }

 private:
  void share_out(std::size_t tasks, bool worth_threads, const Team::Task& task);
  void step(std::size_t lanes, const Place& place);
  std::size_t branch(std::size_t lanes, const Place& place);
  void back_up(int level);
  bool count_work();

  const Model* model_;
  bool rolls_out_;
  Team team_;
  Arena arena_;
  std::deque<Stepper> steppers_;
  std::deque<Brancher> branchers_;

  const Situation* situation_ = nullptr;
  Stream stream_{0};
  BeliefNode* root_ = nullptr;
  Cell iteration_ = 0;
  Effort effort_;
  int threads_used_ = 1;

  Batch batch_;
  Buffer earlier_particles_;
  AlignedVector<Cell> sources_;  // For each lane, its place in earlier_particles_.
  std::vector<Run> runs_;
};

}  // namespace fogbench::vopp
