#pragma once

#include <span>
#include <vector>

#include "fogbench/solvers/scenario/grouping.hpp"
#include "fogbench/solvers/solver.hpp"
#include "fogbench/solvers/vopp/batch.hpp"
#include "fogbench/solvers/vopp/settings.hpp"

namespace fogbench::vopp {

// The tree's side of an iteration, for one share of the lanes: it records their step, sorts them
// among the children, and deals them their next actions.
class alignas(64) Brancher {
 public:
  Brancher(const Model& model, const Settings& settings, Arena& arena);

  void resize(std::size_t lanes);
  // After the arena has been cleared.
  void restart();

  // Null if the arena is too small for it.
  BeliefNode* make_root(const Situation& situation);
  // Deals a whole batch at the root.
  void start(BeliefNode& root, std::size_t lanes, const Place& place);
  void branch(std::span<const Run> runs, const Batch& batch, const Place& place);

  // After start or branch: the next level's runs and, for each of their lanes, the lane it is now.
  [[nodiscard]] std::span<const Run> runs() const { return runs_; }
  [[nodiscard]] RowView sources() const { return RowView(sources_).first(staying_); }

  // Backs up the moving nodes of a level that this brancher listed.
  void back_up(std::size_t level);
  [[nodiscard]] std::size_t moving(std::size_t level) const {
    return level < moving_.size() ? moving_[level].size() : 0;
  }

  [[nodiscard]] Preferences& tree() { return tree_; }

 private:
  // Lanes that have reached one node.
  struct Arrival {
    BeliefNode* node;
    const BeliefNode* parent;
    Cell witness;  // The first of them, as a lane of the batch.
    Cell first;    // In sources_.
    Cell count;
  };

  void split(const Run& run, const Batch& batch, bool last);
  Cell arrive(const Run& run, const Batch& batch, Cell witness, Cell count, const float* estimates);
  void open_leaves(const Batch& batch, Cell iteration);
  void offer(ConstColumns visible, std::size_t count);
  void deal(const Arrival& arrival, const Place& place, std::size_t level);

  const Model* model_;
  const Settings* settings_;
  Preferences tree_;
  std::vector<std::vector<BeliefNode*>> moving_;  // By level.

  std::vector<Run> runs_;
  std::vector<Arrival> arrivals_;
  AlignedVector<Cell> sources_;
  Cell staying_ = 0;
  std::vector<Cell> shared_;

  // By group, within one run.
  scenario::Grouping grouping_{0};
  std::vector<Cell> places_;
  std::vector<float> sums_;

  // By leaf that is being opened.
  std::vector<BeliefNode*> opening_;
  Buffer histories_;
  Buffer steps_;  // The action, the observation and the visible part.
  Buffer offered_;
};

}  // namespace fogbench::vopp
