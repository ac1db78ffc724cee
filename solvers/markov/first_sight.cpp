#include "fogbench/solvers/markov/first_sight.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/domains/tabular/tabular_model.hpp"

namespace fogbench::markov {

// Each first signal becomes a group of new states, which are left at once and never entered again.
std::shared_ptr<const Model> showing_first_signal(const EmissionForm& emit) {
  const Tabular& source = *emit.source;
  Tabular table;
  table.actions = source.actions;
  table.observations = source.observations;
  table.discount = source.discount;
  std::vector<int> originals;
  for (std::size_t signal = 0; signal < emit.signals.size(); ++signal) {
    const SparseView states = emit.emitters.row(signal);
    const auto first = static_cast<int>(originals.size());
    for (std::size_t k = 0; k < states.size(); ++k) {
      if (emit.start[states.indices[k]] == 0) continue;
      originals.push_back(emit.origins[states.indices[k]].state);
      table.start.push_back(emit.start[states.indices[k]] * states.values[k]);
    }
    if (std::ssize(originals) > first) table.group_starts.push_back(first);
  }
  const auto added = static_cast<int>(originals.size());
  for (const int first : source.group_starts) table.group_starts.push_back(added + first);
  table.states = added + source.states;
  check_table_size(table.states, table.actions, table.observations);
  table.start.resize(table.states);
  originals.resize(table.states);
  std::iota(originals.begin() + added, originals.end(), 0);

  for (int action = 0; action < table.actions; ++action) {
    for (const int state : originals) {
      table.transitions.add_row(source.transition(state, action));
      table.emissions.add_row(source.emission(state, action));
      table.rewards.push_back(source.reward(state, action));
    }
  }
  for (int& next : table.transitions.indices) next += added;
  return make_tabular_model(std::move(table));
}

Controller guessing_first_signal(const Controller& controller, const EmissionForm& emit,
                                 const EmissionForm& token) {
  Controller played = Controller::uniform(token, controller.memory);
  std::ranges::fill(played.chances, 0);
  const std::size_t block = static_cast<std::size_t>(controller.memory) * controller.choices();
  const auto add_rows = [&](Signal to, std::size_t from, double weight) {
    const int signal = token.index_of(to);
    for (std::size_t k = 0; signal >= 0 && k < block; ++k) {
      played.chances[(signal * block) + k] += weight * controller.chances[(from * block) + k];
    }
  };
  std::vector<double> group_chances(emit.source->groups());
  for (int state = 0; state < emit.states(); ++state) {
    group_chances[emit.source->group_of(emit.origins[state].state)] += emit.start[state];
  }
  for (std::size_t signal = 0; signal < emit.signals.size(); ++signal) {
    add_rows(emit.signals[signal], signal, 1);
    const int group = emit.signals[signal].group;
    if (const double chance = emit.emitters.row(signal).dot(emit.start.data()); chance > 0) {
      add_rows({group, Signal::kStart}, signal, chance / group_chances[group]);
    }
  }
  return played;
}

}  // namespace fogbench::markov
