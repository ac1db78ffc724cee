#pragma once

#include <cstddef>
#include <deque>
#include <unordered_map>
#include <vector>

#include "fogbench/solvers/offline/sarsop/sawtooth.hpp"

namespace fogbench::sarsop {

struct Node;

// One thing that may be learnt after an action. The belief that it leads to is worked out again
// whenever it is needed: most are never visited, and storing them would take far more memory.
struct Edge {
  double probability = 0;
  // Of that belief, times the probability.
  LowerBound lower;
  UpperBound upper;
  int group = 0;
  Node* child = nullptr;  // Once a trial has gone this way.
};

// One action at one belief, with bounds on the value of taking it.
struct Branch {
  double reward = 0;
  double lower = 0;
  double upper = 0;
  std::vector<Edge> edges;  // In the order of Successors; none until first needed.
};

struct Belief {
  int group = 0;
  std::vector<int> indices;  // From the group's first state.
  std::vector<double> probabilities;

  [[nodiscard]] SparseView view() const { return {indices, probabilities}; }
};

// While threads run, one of them at most works on a node. It may write anything there but `upper`,
// which the others read, and which changes only between their runs.
struct Node {
  Belief belief;
  LowerBound lower;
  double upper = 0;
  UpperBound interpolated;  // What the sawtooth says.
  Serial point = 0;         // Its own point in the sawtooth, if it has one.
  std::vector<Branch> branches;
  std::size_t backups = 0;
  std::size_t mark = 0;  // The last pass that took it.
};

// The beliefs met so far. Ways that lead to the same belief share its node.
class BeliefGraph {
 public:
  // The node of this belief, and whether it is new.
  std::pair<Node*, bool> find_or_add(const Belief& belief);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::deque<Node>& nodes() { return nodes_; }

 private:
  std::deque<Node> nodes_;
  std::unordered_multimap<std::size_t, Node*> by_hash_;
};

}  // namespace fogbench::sarsop
