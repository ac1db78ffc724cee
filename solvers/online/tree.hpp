#pragma once

#include <cstddef>
#include <cstdint>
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
  Tree(std::size_t bytes, std::size_t actions, float patience)
      : arena_(bytes), actions_(actions), slots_(Node::slots_for(actions)), patience_(patience) {}

  [[nodiscard]] Arena& arena() { return arena_; }
  [[nodiscard]] std::size_t actions() const { return actions_; }
  [[nodiscard]] std::size_t node_units() const { return Node::units_for(actions_); }
  [[nodiscard]] NodeIndex root() const { return root_; }
  [[nodiscard]] NodeMap map() const { return {arena_.at(0), actions_, slots_}; }
  [[nodiscard]] Node node(NodeIndex index) const { return {arena_.at(index), slots_}; }

  // Forgets the last search and makes a root, in constant time.
  void restart(const Offer& offer);

  // A node that no other thread can reach yet, or Arena::kNone if the arena is full.
  NodeIndex build(Arena::Cursor& cursor, Cell observation, const Offer& offer) const;

  // Adds the root's tallies to `totals`, which has an entry for each action. No thread may be
  // searching.
  void pool_root(std::vector<ActionValue>& totals) const;

 private:
  Arena arena_;
  std::size_t actions_;
  std::size_t slots_;
  float patience_;
  NodeIndex root_ = Arena::kNone;
};

}  // namespace fogbench
