#include "fogbench/solvers/advice/derived_tables.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/kernels/error.hpp"

namespace fogbench::advice {
namespace {

class AskTableBuilder {
 public:
  AskTableBuilder(const Tabular& own, const AskModel& ask)
      : own_(&own), ask_(&ask), layout_{ask.types.size(), ask.limit} {
    const double states = static_cast<double>(own.states) * layout_.types * layout_.layers();
    check_table_size(states, own.actions + 1, own.observations);
    table_.states = static_cast<int>(states);
    table_.actions = own.actions + 1;
    table_.observations = std::max(own.observations, own.actions);
    table_.discount = own.discount;
    for (int group = 0; group < own.groups(); ++group) {
      for (int layer = 0; layer < layout_.layers(); ++layer) {
        table_.group_starts.push_back(index({own.group(group).first, layer, 0}));
      }
    }
    table_.group_starts.push_back(table_.states);
    for (int state = 0; state < own.states; ++state) is_final_.push_back(own.is_final(state));
  }

  Tabular build() && {
    const int full = layout_.layers() - 1;
    for_each_state([&](const State& state) {
      table_.start.push_back(
          state.layer == full ? own_->start[state.own] * ask_->types.prior[state.type] : 0);
    });
    for (int action = 0; action < table_.actions; ++action) {
      for_each_state([&](const State& state) {
        add_step(state, action);
        add_emission(state, action);
        check_table_entries(static_cast<double>(table_.transitions.entries()));
      });
    }
    return std::move(table_);
  }

 private:
  struct State {
    int own = 0;
    int layer = 0;
    int type = 0;
  };

  [[nodiscard]] int index(const State& state) const {
    const auto [first, count] = own_->group(own_->group_of(state.own));
    return layout_.place((first * layout_.layers()) + (state.layer * count) + state.own - first,
                         state.type);
  }

  template <class Visit>
  void for_each_state(Visit visit) const {
    for (int group = 0; group < own_->groups(); ++group) {
      const auto [first, count] = own_->group(group);
      for (int layer = 0; layer < layout_.layers(); ++layer) {
        for (int own = first; own < first + count; ++own) {
          for (int type = 0; type < layout_.types; ++type) visit(State{own, layer, type});
        }
      }
    }
  }

  // The type drifts on every step but one that ends the episode.
  void flow(const State& to, double chance) {
    for (int type = 0; type < layout_.types; ++type) {
      const double change = is_final_[to.own] ? static_cast<double>(type == to.type)
                                              : ask_->types.chance_of_change(to.type, type);
      if (change > 0) row_.push_back({index({to.own, to.layer, type}), chance * change});
    }
  }

  void flow_from_end(const State& state) {
    if (!ask_->continuing) return flow(state, 1);
    for (int own = 0; own < own_->states; ++own) {
      if (own_->start[own] == 0) continue;
      row_.push_back({index({own, layout_.layers() - 1, state.type}), own_->start[own]});
    }
  }

  void flow_while_asking(const State& state) {
    const State stay{state.own, std::max(state.layer - 1, 0), state.type};
    if (!ask_->rules.idle) return flow(stay, 1);
    const SparseView next = own_->transition(state.own, static_cast<int>(*ask_->rules.idle));
    for (std::size_t k = 0; k < next.size(); ++k) {
      const int own = is_final_[next.indices[k]] ? state.own : next.indices[k];
      flow({own, stay.layer, stay.type}, next.values[k]);
    }
  }

  void add_step(const State& state, int action) {
    row_.clear();
    double reward = 0;
    if (is_final_[state.own]) {
      flow_from_end(state);
      if (ask_->continuing && action == own_->actions) reward = forbidden_reward_;
    } else if (action == own_->actions) {
      flow_while_asking(state);
      reward = ask_->limit && state.layer == 0 ? forbidden_reward_ : -ask_->rules.cost;
    } else {
      const SparseView next = own_->transition(state.own, action);
      for (std::size_t k = 0; k < next.size(); ++k) {
        flow({next.indices[k], state.layer, state.type}, next.values[k]);
      }
      reward = own_->reward(state.own, action);
    }
    table_.transitions.add_unsorted_row(row_);
    table_.rewards.push_back(reward);
  }

  void add_emission(const State& state, int action) {
    if (action < own_->actions) return table_.emissions.add_row(own_->emission(state.own, action));
    // Suggestions that are all but impossible would each cost the solver a branch.
    constexpr double kNegligible = 1e-9;
    std::vector<double> chances(own_->actions);
    for (Cell suggestion = 0; suggestion < chances.size(); ++suggestion) {
      const double chance = ask_->chances.of(suggestion)[layout_.place(state.own, state.type)];
      chances[suggestion] = chance < kNegligible ? 0 : chance;
    }
    const double sum = std::reduce(chances.begin(), chances.end());
    for (double& chance : chances) chance /= sum;
    table_.emissions.add_dense_row(chances);
  }

  const Tabular* own_;
  const AskModel* ask_;
  AskLayout layout_;
  // For asking with no asks left, or between episodes. The agent may not, and this keeps the solver
  // from planning to.
  double forbidden_reward_ = std::min(std::ranges::min(own_->rewards), 0.0) -
                             std::abs(std::ranges::max(own_->rewards)) - ask_->rules.cost;
  std::vector<bool> is_final_;
  std::vector<SparseEntry> row_;
  Tabular table_;
};

}  // namespace

Tabular continuing(const Tabular& table) {
  Tabular result = table;
  result.transitions.clear();
  bool ends = false;
  for (int action = 0; action < table.actions; ++action) {
    for (int state = 0; state < table.states; ++state) {
      if (table.is_final(state)) {
        ends = true;
        result.transitions.add_dense_row(table.start);
        check_table_entries(static_cast<double>(result.transitions.entries()));
      } else {
        result.transitions.add_row(table.transition(state, action));
      }
    }
  }
  if (!ends) {
    throw UsageError(
        "advised: task=continuing needs a domain whose episodes end, and this has none");
  }
  return result;
}

Tabular with_asking(const Tabular& table, const AskModel& ask) {
  return AskTableBuilder(table, ask).build();
}

}  // namespace fogbench::advice
