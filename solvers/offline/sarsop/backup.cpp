#include "fogbench/solvers/offline/sarsop/backup.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fogbench::sarsop {

Backup::Backup(const Bounds& bounds)
    : bounds_(&bounds),
      table_(bounds.table),
      splitter_(*table_),
      follow_(table_->observations),
      future_(table_->states) {}

std::span<const Successor> Backup::successors(const Node& node, int action) {
  if (split_node_ != &node || split_action_ != action) {
    split_ = splitter_.of(node.belief.view(), table_->group(node.belief.group).first, action);
    split_node_ = &node;
    split_action_ = action;
  }
  return split_;
}

void Backup::add_branches(Node& node) {
  const SparseView belief = node.belief.view();
  const int first = table_->group(node.belief.group).first;
  node.branches.reserve(table_->actions);
  for (int action = 0; action < table_->actions; ++action) {
    node.branches.push_back(
        {.reward = belief.dot(&table_->rewards[table_->pair(first, action)]),
         .lower = std::numeric_limits<double>::lowest(),
         .upper = belief.dot(&bounds_->informed->of(first)[action], table_->actions),
         .edges = {}});
  }
  bytes_ += sizeof(Node) + (node.branches.size() * sizeof(Branch)) +
            (belief.size() * (sizeof(int) + sizeof(double)));
}

std::span<const Successor> Backup::open(Node& node, int action) {
  const std::span<const Successor> next = successors(node, action);
  std::vector<Edge>& edges = node.branches[action].edges;
  if (!edges.empty()) return next;
  edges.reserve(next.size());
  for (const Successor& successor : next) {
    const double informed =
        bounds_->informed->at_belief(successor.weights, table_->group(successor.group).first);
    edges.push_back({successor.probability, {}, {informed}, successor.group});
  }
  bytes_ += edges.size() * sizeof(Edge);
  return next;
}

void Backup::update_upper(Node& node, int action) {
  const std::span<const Successor> next = open(node, action);
  Branch& branch = node.branches[action];
  double future = 0;
  for (std::size_t k = 0; k < next.size(); ++k) {
    Edge& edge = branch.edges[k];
    if (edge.child != nullptr)
      edge.upper.value = std::min(edge.upper.value, edge.probability * edge.child->upper);
    bounds_->upper[edge.group].lower(next[k].weights, edge.upper);
    future += edge.upper.value;
  }
  branch.upper = std::min(branch.upper, branch.reward + (table_->discount * future));
}

void Backup::update_lower(Node& node, int action) {
  const std::span<const Successor> next = open(node, action);
  Branch& branch = node.branches[action];
  double future = 0;
  for (std::size_t k = 0; k < next.size(); ++k) {
    Edge& edge = branch.edges[k];
    bounds_->lower[edge.group].raise(next[k].weights, edge.lower);
    future += edge.lower.value;
  }
  branch.lower = branch.reward + (table_->discount * future);
}

void Backup::interpolate(Node& node) {
  bounds_->lower[node.belief.group].raise(node.belief.view(), node.lower);
  bounds_->upper[node.belief.group].lower(node.belief.view(), node.interpolated);
}

int Backup::most_promising(Node& node) {
  if (node.branches.empty()) add_branches(node);
  fresh_.assign(table_->actions, false);
  while (true) {
    const auto action = static_cast<int>(
        std::ranges::max_element(node.branches, {}, &Branch::upper) - node.branches.begin());
    if (fresh_[action]) {
      update_lower(node, action);
      fresh_.assign(table_->actions, false);
      fresh_[action] = true;
      return action;
    }
    update_upper(node, action);
    fresh_[action] = true;
  }
}

std::optional<AlphaVector> Backup::better_vector(Node& node) {
  // Gains this small are rounding, and would fill the set with copies.
  double best = node.lower.value + (1e-13 * std::abs(node.lower.value));
  std::optional<int> best_action;
  const auto consider = [&](int action) {
    if (node.branches[action].lower <= best) return;
    best = node.branches[action].lower;
    best_action = action;
  };
  consider(static_cast<int>(std::ranges::find(fresh_, true) - fresh_.begin()));
  for (int action = 0; action < table_->actions; ++action) {
    if (fresh_[action] || node.branches[action].upper <= best) continue;
    update_lower(node, action);
    consider(action);
  }
  if (!best_action) return std::nullopt;
  return vector_of(node, *best_action);
}

// The vector must also hold in states that the belief rules out, and they may emit observations
// that it cannot. Any plan will do for those, so they get that of the likeliest observation.
void Backup::expect_over_observations(const Branch& branch, std::span<const Successor> next,
                                      int group, int action) {
  const AlphaSet& set = bounds_->lower[group];
  const double* fallback = set.vectors().back().values.data();
  double likeliest = 0;
  const auto in_group = std::ranges::equal_range(next, group, {}, &Successor::group);
  for (const Successor& successor : in_group) {
    const double* values =
        set.find(branch.edges[&successor - next.data()].lower.vector)->values.data();
    follow_[successor.observation] = values;
    if (successor.probability > likeliest) {
      likeliest = successor.probability;
      fallback = values;
    }
  }
  const auto [first, count] = table_->group(group);
  for (int place = 0; place < count; ++place) {
    const SparseView seen = table_->emission(first + place, action);
    double sum = 0;
    for (std::size_t k = 0; k < seen.size(); ++k) {
      const double* values = follow_[seen.indices[k]];
      sum += seen.values[k] * (values != nullptr ? values : fallback)[place];
    }
    future_[first + place] = sum;
  }
  for (const Successor& successor : in_group) follow_[successor.observation] = nullptr;
}

AlphaVector Backup::vector_of(const Node& node, int action) {
  const std::span<const Successor> next = successors(node, action);
  const std::size_t row = (static_cast<std::size_t>(node.belief.group) * table_->actions) + action;
  for (const int group : bounds_->reached_groups.row(row).indices) {
    expect_over_observations(node.branches[action], next, group, action);
  }
  const auto [first, count] = table_->group(node.belief.group);
  AlphaVector vector{action, std::vector<double>(count)};
  for (int place = 0; place < count; ++place) {
    vector.values[place] =
        table_->reward(first + place, action) +
        (table_->discount * table_->transition(first + place, action).dot(future_.data()));
  }
  return vector;
}

void Backup::child_belief(const Node& node, int action, std::size_t edge, Belief& child) {
  const Successor& successor = successors(node, action)[edge];
  child.group = successor.group;
  child.indices.clear();
  child.probabilities.clear();
  for (std::size_t k = 0; k < successor.weights.size(); ++k) {
    if (successor.weights.values[k] == 0) continue;
    child.indices.push_back(successor.weights.indices[k]);
    child.probabilities.push_back(successor.weights.values[k] / successor.probability);
  }
}

}  // namespace fogbench::sarsop
