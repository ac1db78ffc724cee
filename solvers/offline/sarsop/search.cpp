#include "fogbench/solvers/offline/sarsop/search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace fogbench::sarsop {
namespace {

// A trial sets out to leave this share of the start's gap.
constexpr double kAim = 0.5;
// It follows an observation whose gap is above this share of what it could tolerate there.
constexpr double kFloor = 0.5;

// Near discount 1 the tolerance hardly grows with depth, and a trial would never turn back.
double deepest_after(std::uint64_t backups) { return 32 + std::sqrt(static_cast<double>(backups)); }

// Draws an edge in proportion to how far its gap exceeds the tolerance; null if none does. Always
// taking the widest, as the paper does, keeps to a few paths where observations are many.
Edge* draw_edge(std::vector<Edge>& edges, double tolerance, double unit) {
  const auto excess = [&](const Edge& edge) {
    return std::max(0.0, edge.upper.value - edge.lower.value - (edge.probability * tolerance));
  };
  double total = 0;
  for (const Edge& edge : edges) total += excess(edge);
  double left = unit * total;
  Edge* drawn = nullptr;
  for (Edge& edge : edges) {
    if (excess(edge) > 0 && left >= 0) drawn = &edge;
    left -= excess(edge);
  }
  return drawn;
}

std::size_t next_pruning(std::size_t vectors) { return vectors + (vectors / 4) + 256; }

}  // namespace

Search::Search(Bounds& bounds, int trials, int threads, Stream stream)
    : bounds_(&bounds),
      team_(threads),
      stream_(stream),
      backups_(threads, Backup(bounds)),
      trials_(trials) {
  const Tabular& table = *bounds.table;
  const SparseRows starts = table.start_by_group();
  for (int group = 0; group < table.groups(); ++group) {
    if (!starts.row(group).empty()) add_root(group, starts.row(group));
  }
  start_roots_ = roots_.size();
  counts_.vectors = bounds.vector_count();
  prune_at_ = next_pruning(counts_.vectors);
}

void Search::add_root(int group, SparseView weights) {
  Edge root{std::reduce(weights.values.begin(), weights.values.end()),
            {},
            {bounds_->informed->at_belief(weights, bounds_->table->group(group).first)},
            group};
  bounds_->lower[group].raise(weights, root.lower);
  Belief belief{group, {weights.indices.begin(), weights.indices.end()}, {}};
  for (const double weight : weights.values)
    belief.probabilities.push_back(weight / root.probability);
  node_behind(root, belief);
  roots_.push_back(root);
}

void Search::add_roots(const SparseRows& beliefs) {
  const Tabular& table = *bounds_->table;
  for (std::size_t index = 0; index < beliefs.rows(); ++index) {
    const SparseView row = beliefs.row(index);
    const int group = table.group_of(row.indices.front());
    std::vector<int> places(row.indices.begin(), row.indices.end());
    for (int& place : places) place -= table.group(group).first;
    add_root(group, {places, row.values});
  }
  refresh_roots();
}

void Search::refresh_roots() {
  further_gap_ = 0;
  for (std::size_t index = 0; index < roots_.size(); ++index) {
    Edge& root = roots_[index];
    root.lower.value = root.probability * root.child->lower.value;
    root.upper.value = root.probability * root.child->upper;
    if (index >= start_roots_) further_gap_ += root.upper.value - root.lower.value;
  }
}

Node* Search::node_behind(Edge& edge, const Belief& belief) {
  if (edge.child != nullptr) return edge.child;
  const auto [node, is_new] = graph_.find_or_add(belief);
  if (is_new) {
    node->lower = {edge.lower.value / edge.probability, edge.lower.vector, edge.lower.seen};
    node->interpolated = {edge.upper.value / edge.probability, edge.upper.seen};
    node->upper = node->interpolated.value;
  }
  return edge.child = node;
}

Bracket Search::bracket() const {
  Bracket bracket = counts_;
  for (const Edge& root : std::span(roots_).first(start_roots_)) {
    bracket.lower += root.probability * root.child->lower.value;
    bracket.upper += root.probability * root.child->upper;
  }
  // Where the two meet, rounding could cross them.
  bracket.upper = std::max(bracket.upper, bracket.lower);
  bracket.beliefs = graph_.size();
  return bracket;
}

std::size_t Search::bytes() const {
  std::size_t count = bounds_->bytes();
  for (const Backup& backup : backups_) count += backup.bytes();
  return count;
}

void Search::begin(Trial& trial) {
  trial.stream = stream_.child(pass_).child(&trial - trials_.data());
  refresh_roots();
  const Edge* drawn = draw_edge(roots_, 0, trial.stream.unit());
  Node* const root = (drawn != nullptr ? drawn : roots_.data())->child;
  trial.path = {root};
  trial.returning = false;
  trial.tolerance = kAim * (root->upper - root->lower.value);
  trial.target = root->lower.value + trial.tolerance;
}

// Chooses the next belief, unless the trial has gone deep enough.
bool Search::descend(Trial& trial, int action, Backup& backup) const {
  Node& node = *trial.path.back();
  Branch& branch = node.branches[action];
  const double discount = bounds_->table->discount;
  const double target =
      std::max(trial.target, std::max(node.lower.value, branch.lower) + trial.tolerance);
  if (trial.upper <= target ||
      static_cast<double>(trial.path.size()) >= deepest_after(counts_.backups) || discount == 0)
    return false;

  trial.tolerance /= discount;
  trial.edge = draw_edge(branch.edges, kFloor * trial.tolerance,
                         trial.stream.child(trial.path.size()).unit());
  if (trial.edge == nullptr) return false;
  // How far this child alone would have to fall to bring the action down to the target.
  trial.target =
      (trial.edge->upper.value - ((branch.upper - target) / discount)) / trial.edge->probability;
  if (trial.edge->child == nullptr)
    backup.child_belief(node, action, trial.edge - branch.edges.data(), trial.child);
  return true;
}

void Search::step(Trial& trial, Backup& backup) const {
  Node& node = *trial.path.back();
  backup.interpolate(node);
  const int action = backup.most_promising(node);
  trial.upper = std::min(node.interpolated.value, node.branches[action].upper);
  trial.returning = trial.returning || !descend(trial, action, backup);
  if (trial.returning) trial.vector = backup.better_vector(node);
}

void Search::commit(Trial& trial) {
  Node& node = *trial.path.back();
  node.upper = std::min(node.upper, trial.upper);
  if (!trial.returning) {
    trial.path.push_back(node_behind(*trial.edge, trial.child));
    return;
  }
  if (node.upper < node.interpolated.value) {
    Sawtooth& points = bounds_->upper[node.belief.group];
    if (node.point != 0) points.remove(node.point);
    node.point = points.add(node.belief.view(), node.upper);
    node.interpolated.value = node.upper;
  }
  if (trial.vector) {
    AlphaSet& vectors = bounds_->lower[node.belief.group];
    node.lower.value = node.belief.view().dot(trial.vector->values.data());
    vectors.add(std::move(*trial.vector));
    node.lower.vector = vectors.newest();
    ++counts_.vectors;
  }
  ++node.backups;
  ++counts_.backups;
  trial.path.pop_back();
  if (trial.path.empty()) ++counts_.trials;
}

void Search::run_round(const Impatience& give_up) {
  ++pass_;
  stepping_.clear();
  for (Trial& trial : trials_) {
    if (trial.path.empty()) begin(trial);
    // A trial whose node is taken waits for the next round.
    if (std::exchange(trial.path.back()->mark, pass_) != pass_) stepping_.push_back(&trial);
  }
  team_.run(stepping_.size(),
            [this](std::size_t index, int member) { step(*stepping_[index], backups_[member]); });
  for (Trial* trial : stepping_) commit(*trial);
  if (counts_.backups >= leap_at_) leap_on_busiest(give_up);
  if (counts_.vectors >= prune_at_) prune();
}

void Search::leap_on_busiest(const Impatience& give_up) {
  leap_at_ += leap_at_ / 2;
  const std::size_t size = leap_size(*bounds_->table, counts_.backups);
  if (size == 0) return;
  std::vector<Node*> nodes = reachable_nodes();
  // The start's roots come first, and stay.
  std::ranges::stable_sort(std::span(nodes).subspan(start_roots_), std::greater(), &Node::backups);
  nodes.resize(std::min(size, nodes.size()));
  leap(nodes, *bounds_, graph_, give_up);
  counts_.vectors = bounds_->vector_count();
}

// Leaves out what lies only behind actions that are known to be worse than another.
std::vector<Node*> Search::reachable_nodes() {
  ++pass_;
  std::vector<Node*> reached;
  const auto reach = [&](const Edge& edge) {
    if (edge.child != nullptr && std::exchange(edge.child->mark, pass_) != pass_)
      reached.push_back(edge.child);
  };
  std::ranges::for_each(roots_, reach);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const Node& node = *reached[index];
    for (const Branch& branch : node.branches) {
      if (std::max(branch.upper, branch.lower) >= node.lower.value)
        std::ranges::for_each(branch.edges, reach);
    }
  }
  return reached;
}

// Keeps the vectors that are best at a belief which the optimal policy might reach, and those that
// such a belief's best plan goes on to.
void Search::prune() {
  const std::vector<Node*> reached = reachable_nodes();
  team_.run(reached.size(), [&](std::size_t index, int /*member*/) {
    Node& node = *reached[index];
    bounds_->lower[node.belief.group].raise(node.belief.view(), node.lower);
  });

  std::vector<std::vector<Serial>> kept(bounds_->lower.size());
  for (const Node* node : reached) {
    kept[node->belief.group].push_back(node->lower.vector);
    if (node->branches.empty()) continue;
    for (const Edge& edge : std::ranges::max_element(node->branches, {}, &Branch::lower)->edges) {
      kept[edge.group].push_back(edge.lower.vector);
    }
  }
  for (std::size_t group = 0; group < kept.size(); ++group) {
    std::ranges::sort(kept[group]);
    bounds_->lower[group].keep_only([&](Serial serial) {
      return serial <= bounds_->last_blind[group] ||
             std::ranges::binary_search(kept[group], serial);
    });
    bounds_->upper[group].compact();
  }
  counts_.vectors = bounds_->vector_count();
  prune_at_ = next_pruning(counts_.vectors);
}

AlphaPolicy Search::policy() {
  prune();
  AlphaPolicy policy;
  for (const AlphaSet& set : bounds_->lower) policy.groups.push_back(set.vectors());
  return policy;
}

}  // namespace fogbench::sarsop
