#include "fogbench/solvers/markov/discrepancy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fogbench::markov {

Discrepancy::Discrepancy(const EmissionForm& form, int memory, std::array<double, 2> lambdas)
    : plain_(form, memory) {
  sides_[0].lambda = lambdas[0];
  sides_[1].lambda = lambdas[1];
}

const Distances& Discrepancy::measure(const Controller& controller) {
  return_ = plain_.value(controller);
  plain_.chain().weigh_views(plain_.visits(), masses_);
  inverse_masses_.resize(masses_.size());
  std::ranges::transform(masses_, inverse_masses_.begin(),
                         [](double mass) { return mass > 1e-150 ? 1 / mass : 0; });
  policy_.resize(controller.chances.size() / controller.memory);
  for (std::size_t pair = 0; pair < policy_.size(); ++pair) {
    const double* chances = &controller.chances[pair * controller.memory];
    policy_[pair] = std::reduce(chances, chances + controller.memory);
  }
  for (Side& side : sides_) find_fixed_point(side);
  compare();
  return distances_;
}

// A node's λ-return is 1 - λ of its view's value, and λ of a step and the next node's λ-return.
// A view's value is that same step, averaged over the nodes that show it, by their visits.
void Discrepancy::solve_equations(Side& side) {
  const Chain& chain = plain_.chain();
  const EmissionForm& form = chain.form();
  const int memory = chain.memory();
  const int nodes = chain.nodes();
  const double discount = form.discount();
  const Numbers& visits = plain_.visits();
  LeakySystem& system = side.system;
  const auto add = [&](int next, double weight) { system.add(next, weight); };

  system.reset(nodes + chain.views());
  side.unknowns.assign(system.size(), 0);
  for (int node = 0; node < nodes; ++node) {
    if (side.lambda > 0) chain.for_each_move(node, side.lambda * discount, add);
    const SparseView law = form.emissions.row(node / memory);
    for (std::size_t k = 0; k < law.size(); ++k) {
      add(nodes + (law.indices[k] * memory) + (node % memory), (1 - side.lambda) * law.values[k]);
    }
    system.end_row(side.lambda * (1 - discount));
    side.unknowns[node] = side.lambda * chain.rewards()[node];
  }

  chain.look_ahead(side.unknowns, 0, true, side.outlook);
  const std::size_t width = chain.choices();
  for (int view = 0; view < chain.views(); ++view) {
    const double* chances = &chain.chances()[view * width];
    const SparseView emitters = form.emitters.row(view / memory);
    for (std::size_t k = 0; k < emitters.size(); ++k) {
      const int state = emitters.indices[k];
      const double share =
          emitters.values[k] * visits[(state * memory) + (view % memory)] * inverse_masses_[view];
      chain.for_each_move(state, chances, discount * share, add);
      side.unknowns[nodes + view] +=
          share *
          std::transform_reduce(chances, chances + width, &side.outlook[state * width], 0.0);
    }
    system.end_row(1 - discount);
  }
  system.solve(side.unknowns);
}

void Discrepancy::find_fixed_point(Side& side) {
  const Chain& chain = plain_.chain();
  if (side.lambda == 1) {
    side.unknowns = plain_.values();
  } else {
    solve_equations(side);
  }
  chain.look_ahead(side.unknowns, chain.form().discount(), true, side.outlook);
  side.choice_values.assign(chain.chances().size(), 0);
  chain.add_by_view(side.outlook, plain_.visits(), side.choice_values);

  const int memory = chain.memory();
  side.values.assign(chain.views(), 0);
  side.action_values.resize(policy_.size());
  for (std::size_t view = 0, pair = 0, at = 0; view < side.values.size(); ++view) {
    for (int action = 0; action < chain.form().actions(); ++action, ++pair) {
      double weighted = 0;
      double plain = 0;
      for (int kept = 0; kept < memory; ++kept, ++at) {
        plain += side.choice_values[at] *= inverse_masses_[view];
        weighted += chain.chances()[at] * side.choice_values[at];
      }
      // A controller does not say how an action that it never takes would move its memory.
      side.action_values[pair] = policy_[pair] > 0 ? weighted / policy_[pair] : plain / memory;
      side.values[view] += weighted;
    }
  }
}

void Discrepancy::compare() {
  constexpr double kLeastShare = 1e-12;
  const Chain& chain = plain_.chain();
  adjoint_ = plain_.visits();
  for (int state = 0; state < chain.form().states(); ++state) {
    if (chain.form().terminal[state]) {
      std::fill_n(&adjoint_[static_cast<std::size_t>(state) * chain.memory()], chain.memory(), 0);
    }
  }
  chain.weigh_views(adjoint_, weights_);
  const double total = std::reduce(weights_.begin(), weights_.end());
  const auto is_met = [&](double weight) { return weight > kLeastShare * total; };
  const auto met = static_cast<double>(std::ranges::count_if(weights_, is_met));

  distances_ = {};
  const std::size_t actions = chain.form().actions();
  for (std::size_t view = 0; view < weights_.size(); ++view) {
    if (!is_met(weights_[view])) {
      weights_[view] = 0;
      continue;
    }
    double q_square = 0;
    for (std::size_t pair = view * actions; pair < (view + 1) * actions; ++pair) {
      const double gap = sides_[0].action_values[pair] - sides_[1].action_values[pair];
      q_square += policy_[pair] * gap * gap;
      distances_.q_max = std::max(distances_.q_max, std::abs(gap));
    }
    const double gap = sides_[0].values[view] - sides_[1].values[view];
    distances_.v_max = std::max(distances_.v_max, std::abs(gap));
    distances_.q_occupancy += weights_[view] / total * q_square;
    distances_.v_occupancy += weights_[view] / total * gap * gap;
    weights_[view] = 1 / met;
    distances_.q_uniform += weights_[view] * q_square;
    distances_.v_uniform += weights_[view] * gap * gap;
  }
}

// Reverse mode, by hand. The pull on a view and an action is the derivative by its value, divided
// by the action's chance. Chances act on that value directly, through the λ-returns, and through
// the visits that mix the view's nodes.
void Discrepancy::add_gradient(Side& side, double sign) {
  const Chain& chain = plain_.chain();
  const std::size_t memory = chain.memory();
  const std::size_t actions = chain.form().actions();
  const std::size_t views = chain.views();
  const std::size_t nodes = chain.nodes();
  const auto pull_chances = [&] {
    for (std::size_t view = 0, pair = 0, at = 0; view < views; ++view) {
      for (; pair < (view + 1) * actions; ++pair) {
        for (; at < (pair + 1) * memory; ++at) {
          pulled_chances_[at] = chain.chances()[at] * pulls_[pair] * inverse_masses_[view];
        }
      }
    }
  };
  for (std::size_t view = 0, pair = 0; view < views; ++view) {
    for (; pair < (view + 1) * actions; ++pair) {
      pulls_[pair] = 2 * sign * weights_[view] *
                     (sides_[0].action_values[pair] - sides_[1].action_values[pair]);
    }
  }
  pull_chances();

  LeakySystem& system = side.lambda == 1 ? plain_.system() : side.system;
  adjoint_.assign(nodes + views, 0);
  chain.add_inflow(plain_.visits(), pulled_chances_, chain.form().discount(), adjoint_);
  system.solve_transposed(std::span(adjoint_).first(system.size()));

  scratch_.assign(views, 0);  // The pulled mean of each view's action values.
  for (std::size_t view = 0, pair = 0, at = 0; view < views; ++view) {
    for (; pair < (view + 1) * actions; ++pair) {
      pulls_[pair] += adjoint_[nodes + view];
      scratch_[view] +=
          policy_[pair] * pulls_[pair] * side.action_values[pair] * inverse_masses_[view];
      for (; at < (pair + 1) * memory; ++at) gradient_[at] += pulls_[pair] * side.choice_values[at];
    }
  }
  if (side.lambda < 1) pull_chances();
  if (side.lambda > 0) {
    for (double& weight : adjoint_) weight *= side.lambda;
    chain.add_by_view(side.outlook, adjoint_, gradient_);
  }

  chain.add_by_node(side.outlook, pulled_chances_, visit_slopes_);
  for (std::size_t state = 0, node = 0; node < nodes; ++state) {
    const SparseView law = chain.form().emissions.row(state);
    for (std::size_t held = 0; held < memory; ++held) {
      visit_slopes_[node++] -= law.dot(&scratch_[held], memory);
    }
  }
}

const Numbers& Discrepancy::memory_gradient() {
  const Chain& chain = plain_.chain();
  gradient_.assign(chain.chances().size(), 0);
  visit_slopes_.assign(chain.nodes(), 0);
  pulls_.resize(policy_.size());
  pulled_chances_.resize(gradient_.size());
  add_gradient(sides_[0], 1);
  add_gradient(sides_[1], -1);
  // Through the visits it is a policy gradient, with their slopes in place of the rewards.
  plain_.system().solve(visit_slopes_);
  chain.look_ahead(visit_slopes_, chain.form().discount(), false, scratch_);
  chain.add_by_view(scratch_, plain_.visits(), gradient_);
  return gradient_;
}

}  // namespace fogbench::markov
