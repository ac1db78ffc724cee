#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/tabular/enumerate.hpp"
#include "fogbench/domains/tabular/lazy.hpp"
#include "fogbench/domains/tabular/value_lanes.hpp"

namespace fogbench {

// The bounds that any tabular form offers; see action_values.hpp. MDP has QMDP's table, but lets
// each state of a set take its own best action.
enum class TabularBound : std::uint8_t { kMdp, kQmdp, kFib, kBlind };
inline constexpr std::array<std::string_view, 4> kTabularBoundNames = {"mdp", "qmdp", "fib",
                                                                       "blind"};

// A model's tabular form and all that follows from it, as Model::tabulation returns it. Each part
// is computed on first use, so ask for it before the clock of a decision starts. Many threads may
// share it. A part that cannot be had throws a UsageError that says why.
//
//   const Tabulation& tabulation = model.tabulation();
//   const ValueLanes& qmdp = tabulation.lanes(TabularBound::kQmdp);
//   tabulation.rows().find(states, indices, count);
//   qmdp.best_actions(indices, actions, count);
class Tabulation {
 public:
  // Walks the model's rules. The model outlives this.
  explicit Tabulation(const Model& model);
  // Takes a complete table.
  explicit Tabulation(Enumeration complete) : form_(std::move(complete)) {}

  // Without the emissions, unless they came at no cost. Observations may be many or continuous.
  [[nodiscard]] const Tabular& dynamics() const { return form_.table; }
  [[nodiscard]] const Tabular& table() const;
  [[nodiscard]] bool emissions_given() const { return model_ == nullptr; }

  [[nodiscard]] const StateRows& rows() const { return form_.rows; }
  // The group of the states with this visible part.
  [[nodiscard]] int group_of(RowView visible) const;

  [[nodiscard]] const ActionValues& values(TabularBound bound) const;
  [[nodiscard]] const ValueLanes& lanes(TabularBound bound) const;
  [[nodiscard]] double at_start(TabularBound bound) const;

  // Model::state_values and Model::set_value for these bounds. State by state, `blind` repeats the
  // action that is best at the start, since one action must serve every state of a belief.
  void state_values(TabularBound bound, ConstColumns states, float* out, std::size_t count) const;
  [[nodiscard]] float set_value(TabularBound bound, ConstColumns states, const float* weights,
                                std::size_t count) const;

 private:
  const Model* model_ = nullptr;
  mutable Enumeration form_;  // Only the emissions change, once, and `emitted_` publishes them.
  Lazy<bool> emitted_;
  std::array<Lazy<ActionValues>, kTabularBoundNames.size()> values_;
  std::array<Lazy<ValueLanes>, kTabularBoundNames.size()> lanes_;
  Lazy<Cell> blind_action_;
};

}  // namespace fogbench
