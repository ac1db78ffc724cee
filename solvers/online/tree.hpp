#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/solvers/online/node.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// Which actions a new node offers. Both are sets with one bit for each action.
struct Offer {
  ConstColumns legal;
  ConstColumns favoured;  // Open at once; the other legal actions wait.
  std::size_t lane = 0;
};

// The memory and the shape of one search tree.
class Tree {
 public:
  // An action that is legal but not favoured opens once its node has `patience` visits.
  // With continuous actions, `openings` gives those visits for each, and offers are ignored.
  // Each node ends with `note_cells` for the planner's own use, which start as zeros.
  Tree(std::size_t bytes, std::size_t actions, float patience, std::span<const float> openings = {},
       std::size_t note_cells = 0);

  [[nodiscard]] Arena& arena() { return arena_; }
  [[nodiscard]] std::size_t actions() const { return actions_; }
  [[nodiscard]] std::size_t node_units() const { return Node::units_for(actions_) + note_units_; }
  [[nodiscard]] NodeIndex root() const { return root_; }
  [[nodiscard]] NodeMap map() const { return {arena_.at(0), actions_, slots_}; }
  [[nodiscard]] Node node(NodeIndex index) const { return {arena_.at(index), slots_}; }
  [[nodiscard]] Cell* notes(NodeIndex index) const {
    return arena_.at(index + Node::units_for(actions_));
  }

  // A continuous action is not stored. It is the domain's draw on this stream with this key, so it
  // is the same for every thread, and at the root of every tree of one decision.
  [[nodiscard]] Stream action_stream() const { return action_stream_; }
  [[nodiscard]] Cell action_key(NodeIndex index, Cell action) const {
    return ((index - root_) * static_cast<Cell>(slots_ + 1)) + action;
  }

  // Forgets the last search and makes a root, in constant time.
  void restart(const Offer& offer, Stream action_stream = Stream(0));

  // A node that no other thread can reach yet, or Arena::kNone if the arena is full.
  NodeIndex build(Arena::Cursor& cursor, Cell observation, const Offer& offer) const;

  // Adds the root's tallies to `totals`, which has an entry for each action. No thread may be
  // searching.
  void pool_root(std::vector<ActionValue>& totals) const;

 private:
  Arena arena_;
  std::size_t actions_;
  std::size_t slots_;
  std::size_t note_units_;
  float patience_;
  std::vector<Tally> untried_;  // A new node's tallies, if actions are continuous.
  Stream action_stream_{0};
  NodeIndex root_ = Arena::kNone;
};

}  // namespace fogbench
