#pragma once

#include <span>
#include <vector>

#include "fogbench/solvers/markov/controller.hpp"

namespace fogbench::markov {

using Numbers = std::vector<double>;
using ConstNumbers = std::span<const double>;

// The Markov chain of a controller in a model, and the few sums from which every value and gradient
// is made. A *node* is a state and a memory state. The action and the next memory state are drawn
// from one signal, so the chain is exact however noisy the observations are.
//
// An *outlook* holds a number for each state and choice.
class Chain {
 public:
  // The form outlives the chain. Throws a UsageError if the equations would be too large.
  Chain(const EmissionForm& form, int memory);

  void follow(const Controller& controller);

  [[nodiscard]] const EmissionForm& form() const { return *form_; }
  [[nodiscard]] int memory() const { return memory_; }
  [[nodiscard]] int nodes() const { return form_->states() * memory_; }
  [[nodiscard]] int views() const { return static_cast<int>(form_->signals.size()) * memory_; }
  [[nodiscard]] int choices() const { return form_->actions() * memory_; }

  [[nodiscard]] const Numbers& chances() const { return chances_; }  // View by choice.
  [[nodiscard]] const Numbers& start() const { return start_; }      // By node.
  [[nodiscard]] const Numbers& rewards() const { return rewards_; }  // By node.

  // Calls visit(next node, scale × probability) for a step from the state with these chances of the
  // choices. A node may come several times.
  template <class Visit>
  void for_each_move(int state, const double* chances, double scale, Visit visit) const {
    for (int action = 0; action < form_->actions(); ++action) {
      const SparseView next = form_->transition(state, action);
      for (int kept = 0; kept < memory_; ++kept) {
        const double chance = scale * *chances++;
        if (chance == 0) continue;
        for (std::size_t k = 0; k < next.size(); ++k) {
          visit((next.indices[k] * memory_) + kept, chance * next.values[k]);
        }
      }
    }
  }
  template <class Visit>
  void for_each_move(int node, double scale, Visit visit) const {
    for_each_move(node / memory_, &node_chances_[static_cast<std::size_t>(node) * choices()], scale,
                  visit);
  }

  // The outlook of `scale` times the next node's value, plus the reward if it is `paid`.
  void look_ahead(ConstNumbers values, double scale, bool paid, Numbers& outlook) const;
  // Adds `scale` times the flow into each node, if nodes have these weights and views these
  // chances.
  void add_inflow(ConstNumbers weights, ConstNumbers chances, double scale,
                  std::span<double> inflow) const;
  // For each node, adds the mean of an outlook if views have these chances.
  void add_by_node(ConstNumbers outlook, ConstNumbers chances, std::span<double> means) const;
  // For each view and choice, adds an outlook summed over weighted nodes that show the view.
  void add_by_view(ConstNumbers outlook, ConstNumbers weights, Numbers& sums) const;
  // The weight with which each view is shown.
  void weigh_views(ConstNumbers weights, Numbers& masses) const;

 private:
  // Calls visit(state, node, view, chance that the node shows the view).
  template <class Visit>
  void for_each_sight(Visit visit) const;

  const EmissionForm* form_;
  int memory_;
  Numbers start_;
  Numbers pair_rewards_;  // State by action.
  Numbers chances_;
  Numbers node_chances_;  // Node by choice, averaged over the signal.
  Numbers rewards_;
  mutable Numbers flows_;  // Scratch.
};

}  // namespace fogbench::markov
