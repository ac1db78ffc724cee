#pragma once

// Rollout policies, and the rollout loop in registers, for any rules.

#include "fogbench/domains/rules.hpp"

namespace fogbench {

// The actions that Policy draws from: its legal candidates or, if it has none, every legal action.
template <class L, class Policy, class Rules>
  requires(HasCandidates<Rules, Policy> || HasCandidates<Rules, Legal>)
auto policy_set(const Rules& rules, const VisibleOf<Rules, L>& visible,
                const HistoryOf<Rules, L>& history, int action_count) {
  if constexpr (std::is_same_v<Policy, Legal> || !HasCandidates<Rules, Policy>) {
    return rules.candidates(Legal(), visible, history);
  } else {
    auto wanted = rules.candidates(Policy(), visible, history);
    auto legal = decltype(wanted)::below(action_count);
    if constexpr (HasCandidates<Rules, Legal>) {
      legal = rules.candidates(Legal(), visible, history);
      wanted = wanted & legal;
    }
    return select(wanted.any(), wanted, legal);
  }
}

template <class Policy, class Rules, class L>
ActionOf<Rules, L> policy_action(const Rules& rules, const VisibleOf<Rules, L>& visible,
                                 const HistoryOf<Rules, L>& history, int action_count,
                                 Draws<L>& draw) {
  if constexpr (HasSampler<Rules, Policy>) {
    return rules.act(Policy(), visible, history, draw);
  } else if constexpr (HasCandidates<Rules, Policy> || HasCandidates<Rules, Legal>) {
    const auto set = policy_set<L, Policy>(rules, visible, history, action_count);
    return set.nth(draw.choice(set.size()), action_count);
  } else {
    static_assert(std::is_same_v<ActionOf<Rules, Scalar>, std::int32_t>,
                  "rules with continuous actions need act(Legal, visible, history, draw)");
    return draw.choice(action_count);
  }
}

namespace detail {

template <class Total, class Condition>
void add_reward(Total& total, const Total& reward, float weight, const Condition& running) {
  if constexpr (requires { total.size(); }) {
    for (std::size_t goal = 0; goal < total.size(); ++goal) {
      add_reward(total[goal], reward[goal], weight, running);
    }
  } else {
    total = select(running, total + reward * weight, total);
  }
}

}  // namespace detail

// Rules with a large state or a long step gain nothing from several registers, and can say so.
template <class Rules>
constexpr std::size_t rollout_registers() {
  if constexpr (requires { Rules::kRolloutRegisters; }) {
    return Rules::kRolloutRegisters;
  } else {
    return kUsualRegisters;
  }
}

// Model::rollout for one pack of lanes. With policy and step in one loop, the state stays in
// registers, and the compiler drops whatever the policy never reads, such as observations.
// A lane that has ended is stepped on with the rest, and its rewards are ignored.
template <class L, class Policy, class Rules>
[[gnu::noinline]] FOGBENCH_FLATTEN std::uint64_t fused_rollout(
    const Rules& rules, const ModelInfo& info, const RolloutBatch& batch, const Noise& noise,
    std::size_t first, std::size_t count) {
  auto state = load_record<StateOf<Rules, L>, L>(batch.states, first, count);
  auto history = load_record<HistoryOf<Rules, L>, L>(batch.histories, first, count);
  const Int<L> limit = as_int(load<L>(batch.steps_left + first, count));
  const Draws<L> lanes(noise, first, count);
  const Draws<L> choosers =
      batch.policy_keys != nullptr ? Draws<L>({.keys = batch.policy_keys}, first, count) : lanes;
  const auto action_count = static_cast<int>(info.actions.count);
  const auto discount = static_cast<float>(info.discount);

  RewardOf<Rules, L> total{};
  float weight = 1;
  std::uint64_t steps = 0;
  Mask<L> running = limit > 0 && lane_index<L>() < static_cast<int>(count);
  for (int time = 0; any(running); ++time) {
    const std::uint64_t now = batch.first_step + time;
    Draws<L> acting = choosers.on(noise.stream.child(2 * now));
    Draws<L> moving = lanes.on(noise.stream.child((2 * now) + 1));
    const auto action =
        policy_action<Policy>(rules, visible_part<L>(state), history, action_count, acting);
    const auto outcome = rules.step(state, action, moving);
    if constexpr (!std::is_empty_v<HistoryOf<Rules, L>>) {
      rules.remember(history, visible_part<L>(state), action, outcome.observation);
    }
    detail::add_reward(total, outcome.reward, weight, running);
    steps += count_true(running);
    running = running && !outcome.terminal && limit > time + 1;
    weight *= discount;
  }
  store_record<L>(total, batch.returns, first, count);
  return steps;
}

}  // namespace fogbench
