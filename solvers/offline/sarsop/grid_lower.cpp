#include <algorithm>
#include <limits>
#include <numeric>

#include "fogbench/domains/tabular/fixed_point.hpp"
#include "fogbench/solvers/offline/sarsop/grid.hpp"

namespace fogbench::sarsop {
namespace {

// A node for each belief of the grid, with an action, and a node to go on to after anything that
// may be learnt. The unknowns are the values of each node in each state of its group.
class Controller final : public BellmanEquations {
 public:
  explicit Controller(const Grid& grid)
      : grid_(&grid), table_(grid.table), actions_(grid.beliefs.size()) {
    for (int node = 0; node < std::ssize(grid.beliefs); ++node) {
      first_unknown_.push_back(static_cast<int>(node_of_.size()));
      node_of_.insert(node_of_.end(), states_of(node).count, node);
    }
    // After what its belief rules out, a node goes on to a corner.
    for (std::size_t node = 0; node < grid.beliefs.size(); ++node) {
      for (int group = 0; group < table_->groups(); ++group) {
        next_nodes_.insert(next_nodes_.end(), table_->observations, table_->group(group).first);
      }
    }
  }

  // Gives each node the action and the next nodes that are best for its belief, under the values x.
  void improve(std::span<const double> x) {
    std::vector<AlphaSet> sets(table_->groups());
    std::vector<std::vector<int>> node_of_vector(table_->groups());
    for (int node = 0; node < std::ssize(actions_); ++node) {
      AlphaVector vector = vector_of(node, x);
      // The values share a large part, which would hide their differences from floats.
      for (double& value : vector.values) value -= x.front();
      sets[grid_->beliefs[node].group].add(std::move(vector));
      node_of_vector[grid_->beliefs[node].group].push_back(node);
    }
    std::vector<Serial> chosen(grid_->outcomes.size());
    for (int node = 0; node < std::ssize(actions_); ++node) {
      double best = std::numeric_limits<double>::lowest();
      for (int action = 0; action < table_->actions; ++action) {
        double value = grid_->rewards[grid_->choice(node, action)];
        for (const std::size_t outcome : grid_->outcomes_of(grid_->choice(node, action))) {
          LowerBound bound;
          sets[grid_->outcomes[outcome].group].raise(grid_->weights.row(outcome), bound);
          value += table_->discount * bound.value;
          chosen[outcome] = bound.vector;
        }
        if (value > best) {
          best = value;
          actions_[node] = action;
        }
      }
      for (const std::size_t outcome : grid_->outcomes_of(grid_->choice(node, actions_[node]))) {
        const auto [group, observation] = grid_->outcomes[outcome];
        next_node(node, group, observation) = node_of_vector[group][chosen[outcome] - 1];
      }
    }
  }

  double evaluate(std::size_t index, std::span<const double> x,
                  std::vector<SparseEntry>* weights) override {
    const int node = node_of_[index];
    const int action = actions_[node];
    const int state = states_of(node).first + static_cast<int>(index) - first_unknown_[node];
    double value = table_->reward(state, action);
    const SparseView next = table_->transition(state, action);
    for (std::size_t k = 0; k < next.size(); ++k) {
      const int group = table_->group_of(next.indices[k]);
      const int place = next.indices[k] - table_->group(group).first;
      const SparseView seen = table_->emission(next.indices[k], action);
      for (std::size_t j = 0; j < seen.size(); ++j) {
        const SparseEntry term{first_unknown_[next_node(node, group, seen.indices[j])] + place,
                               table_->discount * next.values[k] * seen.values[j]};
        value += term.value * x[term.index];
        if (weights != nullptr) weights->push_back(term);
      }
    }
    return value;
  }

  [[nodiscard]] std::size_t unknowns() const { return node_of_.size(); }

  [[nodiscard]] AlphaVector vector_of(int node, std::span<const double> x) const {
    const auto values = x.subspan(first_unknown_[node], states_of(node).count);
    return {actions_[node], {values.begin(), values.end()}};
  }

 private:
  [[nodiscard]] StateRange states_of(int node) const {
    return table_->group(grid_->beliefs[node].group);
  }
  int& next_node(std::size_t node, int group, int observation) {
    return next_nodes_[(((node * table_->groups()) + group) * table_->observations) + observation];
  }

  const Grid* grid_;
  const Tabular* table_;
  std::vector<int> actions_;
  std::vector<int> next_nodes_;
  std::vector<int> first_unknown_;  // By node.
  std::vector<int> node_of_;        // By unknown.
};

}  // namespace

void raise_on_grid(const Grid& grid, std::span<AlphaSet> sets, const Impatience& give_up) {
  constexpr int kImprovements = 16;
  constexpr int kSweeps = 6;
  constexpr int kExactImprovements = 3;
  Controller controller(grid);
  // The search's own vectors make a poor guess: the one backed up most often looks best everywhere.
  std::vector<double> x(controller.unknowns());
  std::vector<double> swept(x.size());
  for (int round = 0; round < kImprovements && !give_up(); ++round) {
    controller.improve(x);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      // Half steps, so that a periodic controller settles too.
      for (std::size_t index = 0; index < x.size(); ++index)
        swept[index] = std::midpoint(x[index], controller.evaluate(index, x, nullptr));
      x.swap(swept);
    }
  }
  // On a finite set of beliefs an improvement can also do harm, so every controller is kept.
  for (int round = 0; round < kExactImprovements && !give_up(); ++round) {
    controller.improve(x);
    solve_fixed_point(controller, grid.table->discount, x);
    for (int node = 0; node < std::ssize(grid.beliefs); ++node) {
      sets[grid.beliefs[node].group].add(controller.vector_of(node, x));
    }
  }
}

}  // namespace fogbench::sarsop
