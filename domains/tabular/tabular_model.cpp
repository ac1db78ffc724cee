#include "fogbench/domains/tabular/tabular_model.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/domains/rules_model.hpp"
#include "fogbench/domains/tabular/row_lanes.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench {
namespace {

Facts facts_of(const Tabular& table) {
  // Until a reward counts for a hundredth of the first.
  constexpr double kLongestHorizon = 1000;
  const double horizon =
      table.discount < 1 ? std::ceil(std::log(0.01) / std::log(table.discount)) : kLongestHorizon;
  const auto [lowest, highest] = std::ranges::minmax(table.rewards);
  return {.discount = table.discount,
          .horizon = static_cast<int>(std::clamp(horizon, 1.0, kLongestHorizon)),
          .action_count = table.actions,
          .observation_count = table.observations,
          .rewards = RewardRange{lowest, highest},
          .action_names = table.action_names,
          .scenario = table.discount < 1 ? ScenarioDefaults{.lower = "blind", .upper = "qmdp"}
                                         : ScenarioDefaults{}};
}

SparseRows start_row(const Tabular& table) {
  SparseRows row;
  row.add_dense_row(table.start);
  return row;
}

// A state's index, doubled, with a last bit that says whether it is final: one look-up gives both.
std::function<std::int32_t(int)> marking_final(const Tabular& table) {
  std::vector<bool> is_final(table.states);
  for (int state = 0; state < table.states; ++state) is_final[state] = table.is_final(state);
  return [is_final = std::move(is_final)](int state) {
    return (2 * state) + (is_final[state] ? 1 : 0);
  };
}

template <class L>
struct FlatState {
  Int<L> index;
};

template <class L>
struct GroupedState {
  Int<L> visible;
  Int<L> place;
};

template <bool Grouped>
class TabularRules {
 public:
  template <class L>
  using State = std::conditional_t<Grouped, GroupedState<L>, FlatState<L>>;

  explicit TabularRules(const Tabular& table)
      : facts_(facts_of(table)),
        states_(table.states),
        group_starts_(table.group_starts),
        groups_(Table<std::int32_t>::of(Grouped ? states_ : 0,
                                        [&](int state) { return table.group_of(state); })),
        rewards_(Table<float>::of(static_cast<int>(table.pairs()),
                                  [&](int pair) { return table.rewards[pair]; })),
        start_(start_row(table), std::identity()),
        transitions_(table.transitions, marking_final(table)),
        emissions_(table.emissions, std::identity()),
        likelihoods_(table.emissions, table.observations) {}

  [[nodiscard]] Facts facts() const { return facts_; }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    return state_at<L>(start_.draw<L>(0, draw));
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Int<L> first_pair = action * states_;
    const Int<L> pair = first_pair + bin(state);
    const Int<L> marked = transitions_.draw<L>(pair, draw);
    const Int<L> next = marked >> 1;
    state = state_at<L>(next);
    return {emissions_.draw<L>(first_pair + next, draw), rewards_[pair], (marked & 1) != 0};
  }

  template <class L, template <class> class Kind>
  Real<L> log_likelihood(const Kind<L>& state, Int<L> action, Int<L> seen) const {
    return likelihoods_.at<L>((action * states_) + bin(state), seen);
  }

  // The state's index in the table.
  template <class L>
  Int<L> bin(const FlatState<L>& state) const {
    return state.index;
  }
  template <class L>
  Int<L> bin(const GroupedState<L>& state) const {
    return group_starts_[state.visible] + state.place;
  }

  template <class L>
  State<L> state_at(const Int<L>& index) const {
    if constexpr (Grouped) {
      const Int<L> group = groups_[index];
      return {group, index - group_starts_[group]};
    } else {
      return {index};
    }
  }

 private:
  Facts facts_;
  int states_;
  Table<std::int32_t> group_starts_;
  Table<std::int32_t> groups_;
  Table<float> rewards_;
  RowSampler start_;
  RowSampler transitions_;
  RowSampler emissions_;
  RowLogarithms likelihoods_;
};

template <bool Grouped>
class TabularModel final : public RulesModel<TabularRules<Grouped>> {
 public:
  explicit TabularModel(Tabular table)
      : RulesModel<TabularRules<Grouped>>(TabularRules<Grouped>(table)),
        tabulation_(with_rows(std::move(table))) {}

  [[nodiscard]] const Tabulation& tabulation() const override { return tabulation_; }

 private:
  [[nodiscard]] Enumeration with_rows(Tabular table) const {
    const std::size_t width = this->info().state_width;
    std::vector<Cell> cells(width * table.states);
    for (int state = 0; state < table.states; ++state) {
      store_record<Scalar>(this->rules().template state_at<Scalar>(state),
                           single(std::span(cells).subspan(state * width, width)), 0, 1);
    }
    return {std::move(table), {width, std::move(cells)}};
  }

  Tabulation tabulation_;
};

}  // namespace

std::shared_ptr<const Model> make_tabular_model(Tabular table) {
  if (table.groups() > 1) return std::make_shared<TabularModel<true>>(std::move(table));
  return std::make_shared<TabularModel<false>>(std::move(table));
}

}  // namespace fogbench
