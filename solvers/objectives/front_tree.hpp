#pragma once

// Fronts on a tree of histories. A history holds the undominated part of its actions' fronts. An
// action holds its mean reward plus every discounted blend of one vector from each child.
// Single returns are never kept beyond a leaf: where there is chance, they would record luck.

#include <span>
#include <vector>

#include "fogbench/solvers/objectives/vector_search.hpp"

namespace fogbench::objectives {

class FrontTree {
 public:
  static std::size_t note_cells(const ModelInfo& info);

  // No front keeps more than `most_vectors`.
  FrontTree(const ModelInfo& info, Tree& tree, std::size_t most_vectors);

  // After the tree has restarted.
  void restart() { cursor_ = Arena::Cursor(tree_->arena()); }

  // Notes a finished step and its return, after all the steps below it. The action's tally then
  // holds its scaled hypervolume, for the next choice. `went_on` says that it entered a child.
  void record(const Choice& choice, const Value& reward, const Value& value, bool went_on);

  [[nodiscard]] Front of_root_action(Cell action) const;

  // For each observation after a root action, the vector that its child gives to the blend that is
  // nearest to `value`.
  [[nodiscard]] std::vector<std::pair<Cell, Value>> shares_in(Cell action, const Value& value);

 private:
  struct Stored;
  struct ActionNotes;
  struct Sequel {
    NodeIndex node = Arena::kNone;
    double weight = 0;  // Its chance, discounted.
  };

  [[nodiscard]] Stored& history_front(NodeIndex node) const;
  [[nodiscard]] ActionNotes& notes(NodeIndex node, Cell action) const;
  void load(const Stored& stored, Front& front) const;
  bool store(Front& front, Stored& stored);
  void find_sequels(NodeIndex node, Cell action);
  void blend(NodeIndex node, Cell action, std::span<const Sequel> sequels, Front& front);

  Tree* tree_;
  std::size_t most_vectors_;
  Scale scale_;
  double discount_;
  double per_volume_ = 1;
  Arena::Cursor cursor_;
  std::vector<Sequel> sequels_;
  Front front_, child_, sums_;
};

// The vector that falls least short of a target, in scaled units; among those, the nearest.
const Value& nearest(std::span<const Value> front, const Value& target, const Scale& scale);

}  // namespace fogbench::objectives
