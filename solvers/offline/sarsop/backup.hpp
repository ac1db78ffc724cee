#pragma once

#include <optional>
#include <vector>

#include "fogbench/domains/tabular/successors.hpp"
#include "fogbench/solvers/offline/sarsop/belief_graph.hpp"
#include "fogbench/solvers/offline/sarsop/bounds.hpp"

namespace fogbench::sarsop {

// One thread's Bellman backups. It reads the shared bounds and writes only the node it is given.
class alignas(64) Backup {
 public:
  explicit Backup(const Bounds& bounds);

  // Brings the node's own two bounds up to date, without looking ahead.
  void interpolate(Node& node);

  // The action with the highest upper bound, with both of its bounds up to date. Upper bounds only
  // fall, so an action whose old bound is already too low is not looked at.
  int most_promising(Node& node);

  // A vector that raises the node's lower bound, if a backup finds one. Follows most_promising.
  std::optional<AlphaVector> better_vector(Node& node);

  void child_belief(const Node& node, int action, std::size_t edge, Belief& child);

  // The memory that it has added to nodes.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  std::span<const Successor> successors(const Node& node, int action);
  void add_branches(Node& node);
  std::span<const Successor> open(Node& node, int action);
  void update_upper(Node& node, int action);
  void update_lower(Node& node, int action);
  AlphaVector vector_of(const Node& node, int action);
  void expect_over_observations(const Branch& branch, std::span<const Successor> next, int group,
                                int action);

  const Bounds* bounds_;
  const Tabular* table_;
  Successors splitter_;
  // The last split, which the next call often wants again.
  const Node* split_node_ = nullptr;
  int split_action_ = 0;
  std::span<const Successor> split_;
  std::vector<bool> fresh_;            // By action.
  std::vector<const double*> follow_;  // By observation; all null between calls.
  std::vector<double> future_;         // By state.
  std::size_t bytes_ = 0;
};

}  // namespace fogbench::sarsop
