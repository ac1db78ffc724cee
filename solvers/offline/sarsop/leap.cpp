#include "fogbench/solvers/offline/sarsop/leap.hpp"

#include <algorithm>

namespace fogbench::sarsop {
namespace {

void leap_upper(const Grid& grid, std::span<Node* const> nodes, Bounds& bounds, BeliefGraph& graph,
                const Impatience& give_up) {
  const Tabular& table = *bounds.table;
  std::vector<double> values;
  for (const Sawtooth& surface : bounds.upper)
    values.insert(values.end(), surface.corners().begin(), surface.corners().end());
  for (const Node* node : nodes) values.push_back(node->upper);
  lower_on_grid(grid, values, give_up);

  // A point is kept as its depth below the corners, so all must be added anew.
  for (int group = 0; group < table.groups(); ++group) {
    bounds.upper[group].restart(
        std::span(values).subspan(table.group(group).first, table.group(group).count));
  }
  const auto add_point = [&](Node& node) {
    node.point = bounds.upper[node.belief.group].add(node.belief.view(), node.upper);
    node.interpolated.value = std::min(node.interpolated.value, node.upper);
  };
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    nodes[index]->upper = values[table.states + index];
    nodes[index]->point = 0;
  }
  for (Node& node : graph.nodes()) {
    if (node.point != 0) add_point(node);
  }
  for (Node* node : nodes) add_point(*node);
}

}  // namespace

std::size_t leap_size(const Tabular& table, std::uint64_t backups) {
  constexpr double kLeastDiscount = 0.995;  // Below it, trials do better with the time.
  constexpr std::size_t kBackupsPerBelief = 16;
  // The controller's table and its linear system stay small, since a solve cannot be interrupted.
  const std::size_t most = std::min((std::size_t{1} << 14) / table.largest_group(),
                                    (std::size_t{1} << 22) / table.groups() / table.observations);
  const std::size_t size = std::min<std::size_t>(backups / kBackupsPerBelief, most);
  const auto corners = static_cast<std::size_t>(table.states);
  return table.discount >= kLeastDiscount && size > corners ? size - corners : 0;
}

void leap(std::span<Node* const> nodes, Bounds& bounds, BeliefGraph& graph,
          const Impatience& give_up) {
  std::vector<Belief> beliefs;
  beliefs.reserve(nodes.size());
  for (const Node* node : nodes) beliefs.push_back(node->belief);
  const Grid grid(*bounds.table, beliefs);
  raise_on_grid(grid, bounds.lower, give_up);
  for (Node* node : nodes) bounds.lower[node->belief.group].raise(node->belief.view(), node->lower);
  leap_upper(grid, nodes, bounds, graph, give_up);
}

}  // namespace fogbench::sarsop
