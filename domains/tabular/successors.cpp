#include "fogbench/domains/tabular/successors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace fogbench {

Successors::Successors(const Tabular& table)
    : table_(&table), mass_(table.states), cursor_(table.observations) {}

SparseView Successors::predict(SparseView belief, int first, int action) {
  reached_states_.clear();
  for (std::size_t k = 0; k < belief.size(); ++k) {
    const SparseView next = table_->transition(first + belief.indices[k], action);
    for (std::size_t j = 0; j < next.size(); ++j) {
      const double flow = belief.values[k] * next.values[j];
      double& mass = mass_[next.indices[j]];
      if (mass == 0 && flow > 0) reached_states_.push_back(next.indices[j]);
      mass += flow;
    }
  }
  if (!std::ranges::is_sorted(reached_states_)) std::ranges::sort(reached_states_);
  reached_mass_.resize(reached_states_.size());
  for (std::size_t k = 0; k < reached_states_.size(); ++k) {
    reached_mass_[k] = std::exchange(mass_[reached_states_[k]], 0.0);
  }
  return {reached_states_, reached_mass_};
}

// A counting sort by observation.
std::size_t Successors::split_group(SparseView reached, int group, int action, std::size_t used) {
  const std::size_t first_successor = successors_.size();
  for (const int state : reached.indices) {
    for (const int seen : table_->emission(state, action).indices) {
      if (cursor_[seen]++ == 0) successors_.push_back({group, seen, 0, {}});
    }
  }
  const std::span<Successor> added = std::span(successors_).subspan(first_successor);
  for (Successor& successor : added) {
    const auto count = static_cast<std::size_t>(
        std::exchange(cursor_[successor.observation], static_cast<int>(used)));
    successor.weights = {{&indices_[used], count}, {&weights_[used], count}};
    used += count;
  }
  const int first = table_->group(group).first;
  for (std::size_t k = 0; k < reached.size(); ++k) {
    const SparseView seen = table_->emission(reached.indices[k], action);
    const int local = reached.indices[k] - first;
    const double mass = reached.values[k];
    for (std::size_t j = 0; j < seen.size(); ++j) {
      const int place = cursor_[seen.indices[j]]++;
      indices_[place] = local;
      weights_[place] = mass * seen.values[j];
    }
  }
  for (Successor& successor : added) {
    cursor_[successor.observation] = 0;
    successor.probability =
        std::reduce(successor.weights.values.begin(), successor.weights.values.end());
  }
  return used;
}

std::span<const Successor> Successors::split(SparseView reached, int action) {
  std::size_t entries = 0;
  for (const int state : reached.indices) entries += table_->emission(state, action).size();
  if (entries > indices_.size()) {
    indices_.resize(entries);
    weights_.resize(entries);
  }
  successors_.clear();
  std::size_t used = 0;
  while (!reached.empty()) {
    const int group = table_->group_of(reached.indices.front());
    const auto count = static_cast<std::size_t>(
        std::ranges::lower_bound(reached.indices, table_->group_starts[group + 1]) -
        reached.indices.begin());
    used = split_group({reached.indices.first(count), reached.values.first(count)}, group, action,
                       used);
    reached = {reached.indices.subspan(count), reached.values.subspan(count)};
  }
  // Products of tiny probabilities can round to nothing.
  std::erase_if(successors_,
                [](const Successor& successor) { return successor.probability < 1e-300; });
  return successors_;
}

}  // namespace fogbench
