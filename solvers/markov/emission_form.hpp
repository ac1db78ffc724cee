#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/options.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench::markov {

// The most terms in the equations of one policy: a term is a transition, counted once for each
// observation of its state and each pair of memory states.
inline constexpr std::size_t kMaxTerms = std::size_t{1} << 25;

// What the agent sees before its first action. A table emits only after an action.
enum class First : std::uint8_t {
  kToken,  // A token of its own, which says only that the episode begins. Episodes are played so.
  kEmit    // An observation of the first state. Emissions must not depend on the action.
};
// Throws a UsageError unless the text is "token" or "emit".
First parse_first(std::string_view text);
OptionSpec first_option();

// All that the agent is told at one step.
struct Signal {
  static constexpr int kStart = std::numeric_limits<int>::max();

  int group = 0;  // The fully observed part of the state.
  int observation = 0;

  auto operator<=>(const Signal&) const = default;
};

// A table rearranged so that every state emits a signal before the agent acts. Under kToken a state
// of the table has a copy for each law of the observation with which it can be entered. Only what
// can be reached is kept.
struct EmissionForm {
  // The table outlives the form. Throws a UsageError if it is too large, or does not allow `first`.
  EmissionForm(const Tabular& table, First first);

  // In the equations of a policy with this many memory states.
  [[nodiscard]] double terms(int memory) const;
  // Throws a UsageError that names the limit if those pass it.
  void check_size(int memory) const;

  [[nodiscard]] int states() const { return static_cast<int>(origins.size()); }
  [[nodiscard]] int actions() const { return source->actions; }
  [[nodiscard]] double discount() const { return source->discount; }
  [[nodiscard]] SparseView transition(int state, int action) const {
    return transitions.row((static_cast<std::size_t>(state) * actions()) + action);
  }
  [[nodiscard]] double reward(int state, int action) const {
    return source->reward(origins[state].state, action);
  }
  // -1 if no state emits it.
  [[nodiscard]] int index_of(Signal signal) const;

  // As a person reads them.
  [[nodiscard]] std::string state_name(int state) const;
  [[nodiscard]] std::vector<std::string> signal_names() const;
  [[nodiscard]] std::string action_name(int action) const;

  struct Origin {
    int state = 0;   // Of the table.
    int action = 0;  // The first that leads here, or Signal::kStart.
  };

  const Tabular* source;
  First convention;
  std::vector<Origin> origins;  // In the table's order.
  std::vector<double> start;
  std::vector<bool> terminal;  // No action leaves the state. It may still pay.
  SparseRows transitions;
  std::vector<Signal> signals;  // Sorted.
  SparseRows emissions;         // State by signal.
  SparseRows emitters;          // Signal by state.
};

}  // namespace fogbench::markov
