#include "fogbench/solvers/markov/emission_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <map>
#include <set>

#include "fogbench/domains/tabular/sparse_solver.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::markov {
namespace {

void check_terms(double terms) {
  if (terms <= static_cast<double>(kMaxTerms)) return;
  throw UsageError(
      fmt::format("a policy's equations would have at least {} terms (transitions × observations "
                  "of a state × memory states²); the limit is {}",
                  terms, kMaxTerms));
}

std::string name_or_index(const std::vector<std::string>& names, int index) {
  return index < std::ssize(names) ? names[index] : std::to_string(index);
}

bool same_law(SparseView one, SparseView other) {
  return std::ranges::equal(one.indices, other.indices) &&
         std::ranges::equal(one.values, other.values,
                            [](double x, double y) { return std::abs(x - y) < 1e-12; });
}

// For each pair of a state and an action, whether some play enters the state by that action.
std::vector<bool> entries_of(const Tabular& table) {
  std::vector<bool> entered(table.pairs());
  std::vector<bool> met(table.states);
  std::vector<int> waiting;
  const auto meet = [&](int state) {
    if (!met[state]) waiting.push_back(state);
    met[state] = true;
  };
  for (int state = 0; state < table.states; ++state) {
    if (table.start[state] > 0) meet(state);
  }
  while (!waiting.empty()) {
    const int state = waiting.back();
    waiting.pop_back();
    for (int action = 0; action < table.actions; ++action) {
      for (const int next : table.transition(state, action).indices) {
        entered[table.pair(next, action)] = true;
        meet(next);
      }
    }
  }
  return entered;
}

// Lists the form's states, and returns the one that each pair of a state and an action enters.
std::vector<int> add_states(EmissionForm& form) {
  const Tabular& table = *form.source;
  const bool emits_first = form.convention == First::kEmit;
  const std::vector<bool> entered = entries_of(table);
  std::vector<int> copies(table.pairs());
  double terms = 0;
  for (int state = 0; state < table.states; ++state) {
    bool is_entered = false;
    bool stays = true;
    std::size_t moves = 0;
    for (int action = 0; action < table.actions; ++action) {
      const SparseView next = table.transition(state, action);
      is_entered = is_entered || entered[table.pair(state, action)];
      stays = stays && next.size() == 1 && next.indices[0] == state;
      moves += next.size();
    }
    const auto add_copy = [&](int action, double chance) {
      check_terms(terms += static_cast<double>(moves));
      form.origins.push_back({state, action});
      form.start.push_back(chance);
      form.terminal.push_back(stays);
    };

    const int first = form.states();
    // A state that is only started in has no entry to say what it emits, so all actions must.
    const bool asks_all = emits_first && !is_entered && table.start[state] > 0;
    for (int action = 0; action < table.actions; ++action) {
      if (!asks_all && !entered[table.pair(state, action)]) continue;
      int& copy = copies[table.pair(state, action)] = first;
      while (copy < form.states() && !same_law(table.emission(state, action),
                                               table.emission(state, form.origins[copy].action))) {
        ++copy;
      }
      if (copy == form.states()) add_copy(action, emits_first ? table.start[state] : 0);
    }
    if (emits_first && form.states() > first + 1) {
      throw UsageError(fmt::format(
          "the first state cannot emit an observation, since what state '{}' emits depends on the "
          "action before; use the token form",
          name_or_index(table.state_names, state)));
    }
    if (!emits_first && table.start[state] > 0) add_copy(Signal::kStart, table.start[state]);
  }
  return copies;
}

void add_signals(EmissionForm& form) {
  const Tabular& table = *form.source;
  const auto for_each_signal = [&](const EmissionForm::Origin& origin, auto visit) {
    const int group = table.group_of(origin.state);
    if (origin.action == Signal::kStart) return visit(Signal{group, Signal::kStart}, 1.0);
    const SparseView law = table.emission(origin.state, origin.action);
    for (std::size_t k = 0; k < law.size(); ++k)
      visit(Signal{group, law.indices[k]}, law.values[k]);
  };
  std::set<Signal> seen;
  for (const auto& origin : form.origins) {
    for_each_signal(origin, [&](Signal signal, double /*chance*/) { seen.insert(signal); });
  }
  form.signals.assign(seen.begin(), seen.end());
  for (const auto& origin : form.origins) {
    for_each_signal(origin, [&](Signal signal, double chance) {
      form.emissions.add(form.index_of(signal), chance);
    });
    form.emissions.end_row();
  }
  form.emitters = transposed(form.emissions, static_cast<int>(seen.size()));
}

}  // namespace

First parse_first(std::string_view text) {
  if (boost::iequals(text, "token")) return First::kToken;
  if (boost::iequals(text, "emit")) return First::kEmit;
  throw UsageError(fmt::format("the first observation must be token or emit; got '{}'", text));
}

OptionSpec first_option() {
  return choice_option(
      "first", "token", {"token", "emit"},
      "Before its first action the agent sees only a start token, or what the state emits");
}

EmissionForm::EmissionForm(const Tabular& table, First first) : source(&table), convention(first) {
  const std::vector<int> copies = add_states(*this);
  for (const Origin& origin : origins) {
    for (int action = 0; action < table.actions; ++action) {
      const SparseView next = table.transition(origin.state, action);
      for (std::size_t k = 0; k < next.size(); ++k) {
        transitions.add(copies[table.pair(next.indices[k], action)], next.values[k]);
      }
      transitions.end_row();
    }
  }
  add_signals(*this);
  check_size(1);
}

double EmissionForm::terms(int memory) const {
  double count = 0;
  for (std::size_t state = 0; state < origins.size(); ++state) {
    const int moves =
        transitions.starts[(state + 1) * actions()] - transitions.starts[state * actions()];
    count += moves * static_cast<double>(emissions.row(state).size());
  }
  return count * memory * memory;
}

void EmissionForm::check_size(int memory) const { check_terms(terms(memory)); }

int EmissionForm::index_of(Signal signal) const {
  const auto found = std::ranges::lower_bound(signals, signal);
  return found != signals.end() && *found == signal ? static_cast<int>(found - signals.begin())
                                                    : -1;
}

std::string EmissionForm::state_name(int state) const {
  const Origin& origin = origins[state];
  std::string name = name_or_index(source->state_names, origin.state);
  if (origin.action == Signal::kStart) return name + " at the start";
  const auto is_twin = [&](int other) {
    return other >= 0 && other < states() && origins[other].state == origin.state &&
           origins[other].action != Signal::kStart;
  };
  if (is_twin(state - 1) || is_twin(state + 1)) name += " after " + action_name(origin.action);
  return name;
}

std::vector<std::string> EmissionForm::signal_names() const {
  std::map<int, int> groups_showing;
  for (const Signal& signal : signals) ++groups_showing[signal.observation];
  std::vector<std::string> names;
  for (const auto& [group, observation] : signals) {
    names.push_back(observation == Signal::kStart
                        ? "start"
                        : name_or_index(source->observation_names, observation));
    if (groups_showing[observation] > 1) names.back() += fmt::format(" in group {}", group);
  }
  return names;
}

std::string EmissionForm::action_name(int action) const {
  return name_or_index(source->action_names, action);
}

}  // namespace fogbench::markov
