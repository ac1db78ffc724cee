#pragma once

// What a domain's rules look like. docs/domains.md explains each member with an example.

#include <concepts>
#include <string_view>
#include <tuple>
#include <utility>

#include "fogbench/domains/model.hpp"
#include "fogbench/kernels/bits.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/records.hpp"

namespace fogbench {

// What `step` returns. With several objectives, Reward is a std::array of Real<L>.
template <class L = Scalar, class Observation = Int<L>, class Reward = Real<L>>
struct Outcome {
  Observation observation;
  Reward reward;
  Mask<L> terminal;
};

// Stands for the visible part or the history of rules that have none.
template <class L = Scalar>
struct Nothing {};

// Rollout policies and bounds are named by empty types, on which the rules overload.
struct Legal {
  static constexpr std::string_view kName = "legal";
};
struct Preferred {
  static constexpr std::string_view kName = "preferred";
};

// Rules whose `initial` accepts SIMD draws are lane rules. Others are run a lane at a time.
template <class Rules>
concept LaneRules = requires(const Rules& rules, Draws<Vector>& draw) { rules.initial(draw); };

template <class Rules>
concept HasFacts = requires(const Rules& rules) {
  { rules.facts() } -> std::same_as<Facts>;
};

template <class Rules>
concept HasInitial = requires(const Rules& rules, Draws<Scalar>& draw) { rules.initial(draw); };

template <class Rules, class L>
using StateOf = decltype(std::declval<const Rules&>().initial(std::declval<Draws<L>&>()));

namespace detail {

template <class Rules, class L>
auto action_of() {
  if constexpr (requires { typename Rules::template Action<L>; }) {
    return typename Rules::template Action<L>();
  } else if constexpr (requires { typename Rules::Action; }) {
    return typename Rules::Action();
  } else {
    return Int<L>();
  }
}

template <class Rules, class L>
auto history_of() {
  if constexpr (requires { typename Rules::template History<L>; }) {
    return typename Rules::template History<L>();
  } else if constexpr (requires { typename Rules::History; }) {
    return typename Rules::History();
  } else {
    return Nothing<L>();
  }
}

template <class Rules>
auto policies_of() {
  if constexpr (requires { typename Rules::Policies; }) {
    return std::tuple_cat(std::tuple<Legal>(), typename Rules::Policies());
  } else {
    return std::tuple<Legal>();
  }
}

template <class Rules>
auto bounds_of() {
  if constexpr (requires { typename Rules::Bounds; }) {
    return typename Rules::Bounds();
  } else {
    return std::tuple<>();
  }
}

}  // namespace detail

template <class L, class State>
auto visible_part(const State& state) {
  if constexpr (requires { state.visible; }) {
    static_assert(offsetof(State, visible) == 0, "`visible` must be the state's first member");
    return state.visible;
  } else {
    return Nothing<L>();
  }
}

template <class Rules, class L>
using ActionOf = decltype(detail::action_of<Rules, L>());
template <class Rules, class L>
using HistoryOf = decltype(detail::history_of<Rules, L>());
template <class Rules, class L>
using VisibleOf = decltype(visible_part<L>(std::declval<StateOf<Rules, L>>()));
template <class Rules, class L>
using OutcomeOf = decltype(std::declval<const Rules&>().step(std::declval<StateOf<Rules, L>&>(),
                                                             std::declval<ActionOf<Rules, L>>(),
                                                             std::declval<Draws<L>&>()));
template <class Rules, class L>
using ObservationOf = decltype(OutcomeOf<Rules, L>::observation);
template <class Rules, class L>
using RewardOf = decltype(OutcomeOf<Rules, L>::reward);
template <class Rules>
using PoliciesOf = decltype(detail::policies_of<Rules>());
template <class Rules>
using BoundsOf = decltype(detail::bounds_of<Rules>());

template <class Rules>
concept HasStep = requires { typename ObservationOf<Rules, Scalar>; };

template <class Rules>
concept HasLikelihood = requires(
    const Rules& rules, const StateOf<Rules, Scalar>& state, const ActionOf<Rules, Scalar>& action,
    const ObservationOf<Rules, Scalar>& seen) { rules.log_likelihood(state, action, seen); };

template <class Rules>
concept HasExchange = requires(const Rules& rules, StateOf<Rules, Scalar>& state,
                               Draws<Scalar>& draw) { rules.exchange(state, state, draw); };

template <class Rules>
concept HasTransform = requires(const Rules& rules, StateOf<Rules, Scalar>& state,
                                const HistoryOf<Rules, Scalar>& history,
                                Draws<Scalar>& draw) { rules.transform(state, history, draw); };

template <class Rules>
concept HasRepair =
    HasLikelihood<Rules> && requires(const Rules& rules, StateOf<Rules, Scalar>& state,
                                     const ObservationOf<Rules, Scalar>& seen,
                                     Draws<Scalar>& draw) { rules.repair(state, seen, draw); };

template <class Rules>
concept HasBins =
    requires(const Rules& rules, const StateOf<Rules, Scalar>& state) { rules.bin(state); };

// The rules give the set of actions that Policy draws from uniformly.
template <class Rules, class Policy>
concept HasCandidates = requires(const Rules& rules, const VisibleOf<Rules, Scalar>& visible,
                                 const HistoryOf<Rules, Scalar>& history) {
  rules.candidates(Policy(), visible, history);
};

// The rules draw Policy's action themselves.
template <class Rules, class Policy>
concept HasSampler = requires(const Rules& rules, const VisibleOf<Rules, Scalar>& visible,
                              const HistoryOf<Rules, Scalar>& history,
                              Draws<Scalar>& draw) { rules.act(Policy(), visible, history, draw); };

}  // namespace fogbench
