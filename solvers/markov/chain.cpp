#include "fogbench/solvers/markov/chain.hpp"

#include <numeric>

namespace fogbench::markov {
namespace {

void add_scaled(double* __restrict to, double scale, const double* __restrict from,
                std::size_t count) {
  for (std::size_t k = 0; k < count; ++k) to[k] += scale * from[k];
}

}  // namespace

template <class Visit>
void Chain::for_each_sight(Visit visit) const {
  const std::size_t memory = memory_;
  for (std::size_t state = 0; state < form_->origins.size(); ++state) {
    const SparseView law = form_->emissions.row(state);
    for (std::size_t k = 0; k < law.size(); ++k) {
      for (std::size_t held = 0; held < memory; ++held) {
        visit(state, (state * memory) + held, (law.indices[k] * memory) + held, law.values[k]);
      }
    }
  }
}

Chain::Chain(const EmissionForm& form, int memory) : form_(&form), memory_(memory) {
  form.check_size(memory);
  start_.resize(nodes());
  for (int state = 0; state < form.states(); ++state) {
    start_[static_cast<std::size_t>(state) * memory] = form.start[state];
    for (int action = 0; action < form.actions(); ++action) {
      pair_rewards_.push_back(form.reward(state, action));
    }
  }
}

void Chain::follow(const Controller& controller) {
  const std::size_t width = choices();
  chances_ = controller.chances;
  node_chances_.assign(nodes() * width, 0);
  for_each_sight([&](std::size_t /*state*/, std::size_t node, std::size_t view, double chance) {
    add_scaled(&node_chances_[node * width], chance, &chances_[view * width], width);
  });
  rewards_.resize(nodes());
  const int actions = form_->actions();
  const double* chance = node_chances_.data();
  for (int node = 0; node < nodes(); ++node) {
    const double* paid = &pair_rewards_[static_cast<std::size_t>(node / memory_) * actions];
    double mean = 0;
    for (int action = 0; action < actions; ++action, chance += memory_) {
      if (paid[action] != 0) mean += paid[action] * std::reduce(chance, chance + memory_);
    }
    rewards_[node] = mean;
  }
}

void Chain::look_ahead(ConstNumbers values, double scale, bool paid, Numbers& outlook) const {
  const std::size_t memory = memory_;
  outlook.resize(pair_rewards_.size() * memory);
  for (std::size_t pair = 0; pair < pair_rewards_.size(); ++pair) {
    const SparseView next = form_->transitions.row(pair);
    const double reward = paid ? pair_rewards_[pair] : 0;
    for (std::size_t kept = 0; kept < memory; ++kept) {
      outlook[(pair * memory) + kept] = reward + (scale * next.dot(&values[kept], memory));
    }
  }
}

void Chain::add_inflow(ConstNumbers weights, ConstNumbers chances, double scale,
                       std::span<double> inflow) const {
  const std::size_t width = choices();
  const std::size_t memory = memory_;
  flows_.assign(form_->states() * width, 0);
  for_each_sight([&](std::size_t state, std::size_t node, std::size_t view, double chance) {
    add_scaled(&flows_[state * width], scale * chance * weights[node], &chances[view * width],
               width);
  });
  for (std::size_t pair = 0; pair < pair_rewards_.size(); ++pair) {
    const SparseView next = form_->transitions.row(pair);
    for (std::size_t k = 0; k < next.size(); ++k) {
      add_scaled(&inflow[next.indices[k] * memory], next.values[k], &flows_[pair * memory], memory);
    }
  }
}

void Chain::add_by_node(ConstNumbers outlook, ConstNumbers chances, std::span<double> means) const {
  const std::size_t width = choices();
  for_each_sight([&](std::size_t state, std::size_t node, std::size_t view, double chance) {
    const double* row = &chances[view * width];
    means[node] += chance * std::transform_reduce(row, row + width, &outlook[state * width], 0.0);
  });
}

void Chain::add_by_view(ConstNumbers outlook, ConstNumbers weights, Numbers& sums) const {
  const std::size_t width = choices();
  for_each_sight([&](std::size_t state, std::size_t node, std::size_t view, double chance) {
    add_scaled(&sums[view * width], chance * weights[node], &outlook[state * width], width);
  });
}

void Chain::weigh_views(ConstNumbers weights, Numbers& masses) const {
  masses.assign(views(), 0);
  for_each_sight([&](std::size_t /*state*/, std::size_t node, std::size_t view, double chance) {
    masses[view] += chance * weights[node];
  });
}

}  // namespace fogbench::markov
