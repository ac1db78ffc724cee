#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <tuple>

#include "fogbench/bench/check/check.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/crowd.hpp"

namespace fogbench {
namespace {

template <class... Values>
void require(bool holds, fmt::format_string<const Values&...> seen, const Values&... values) {
  if (!holds) throw std::runtime_error(fmt::format(seen, values...));
}

void require_close(std::string_view what, float a, float b, float tolerance = 1e-3F) {
  require(a == b || std::abs(a - b) <= tolerance * std::max({1.0F, std::abs(a), std::abs(b)}),
          "{} is {} one way and {} the other", what, a, b);
}

// Cells have no types, but integers and sets of bits do not all read as floats of everyday size.
bool holds_floats(ConstColumns cells, std::size_t column, std::size_t count) {
  return std::all_of(cells.column(column), cells.column(column) + count, [](Cell cell) {
    const float size = std::abs(std::bit_cast<float>(cell));
    return size == 0 || (size > 1e-9F && size < 1e9F);
  });
}

// Cells must be the same, except that floats may differ by rounding.
void require_same_lanes(std::string_view what, const Buffer& one, const Buffer& other,
                        std::size_t count) {
  for (std::size_t column = 0; column < one.view().width; ++column) {
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Cell a = one.view().at(column, lane);
      const Cell b = other.view().at(column, lane);
      if (a == b) continue;
      const std::string cell = fmt::format("32-bit cell {} of {}", column, what);
      require(holds_floats(one.view(), column, count), "{} is {} one way and {} the other", cell,
              static_cast<std::int32_t>(a), static_cast<std::int32_t>(b));
      require_close(cell, std::bit_cast<float>(a), std::bit_cast<float>(b));
    }
  }
}

void require_same_step(const Crowd& one, const Crowd& other) {
  require_same_lanes("the action", one.actions, other.actions, one.count);
  require_same_lanes("the next state", one.states, other.states, one.count);
  require_same_lanes("the observation", one.observations, other.observations, one.count);
  require_same_lanes("the history", one.histories, other.histories, one.count);
  require(one.ended == other.ended, "the episode ends one way and not the other");
  for (std::size_t lane = 0; lane < one.count; ++lane) {
    for (std::size_t part = 0; part < one.rewards.view().width; ++part) {
      require_close("the reward", one.rewards.view().at(part, lane),
                    other.rewards.view().at(part, lane));
    }
    require_close("the log-likelihood", one.likelihoods[lane], other.likelihoods[lane], 2e-2F);
  }
}

void facts_make_sense(const Model& model) {
  const ModelInfo& info = model.info();
  require(info.discount > 0 && info.discount <= 1, "the discount is {}", info.discount);
  require(info.horizon > 0, "the horizon is {}", info.horizon);
  require(!info.actions.discrete() || info.actions.width == 1,
          "there is an action_count, but an action is not one integer");
  require(info.action_names.empty() || !info.actions.discrete() ||
              std::ssize(info.action_names) == info.actions.count,
          "there are {} action_names for {} actions", info.action_names.size(), info.actions.count);
  require(!info.rewards || info.rewards->lowest <= info.rewards->highest,
          "the reward range starts with its highest value");
  std::ignore = model.policy(info.rollout);
}

void same_keys_give_same_steps(const Model& model) {
  constexpr std::size_t kCount = 37;
  Crowd first(model, kCount);
  Crowd again(model, kCount);
  require_same_lanes("the initial state", first.states, again.states, kCount);
  for (std::uint64_t time = 1; time <= 10; ++time) {
    for (Crowd* crowd : {&first, &again}) {
      crowd->act(time % model.info().policies.size(), 0, kCount, Stream(time));
      crowd->step(0, kCount, Stream(time));
    }
    require_same_step(first, again);
    for (Crowd* crowd : {&first, &again}) crowd->restart_ended(Stream(time));
  }
}

void lanes_equal_scalar_rules(const Model& model) {
  const ModelInfo& info = model.info();
  for (const std::size_t count : {2, 15, 37}) {
    Crowd lanes(model, count);
    Crowd alone(model, count);
    for (Cell lane = 0; lane < count; ++lane) {
      model.initial(alone.states.view().from(lane), 1, {Stream(0), lane});
    }
    require_same_lanes("the initial state", lanes.states, alone.states, count);
    for (std::uint64_t time = 1; time <= 30; ++time) {
      const PolicyId policy = time % info.policies.size();
      alone = lanes;
      lanes.act(policy, 0, count, Stream(time));
      for (Cell lane = 0; lane < count; ++lane) alone.act(policy, lane, 1, Stream(time));

      Buffer unobserved(info.state_width, count);
      model.step({alone.states.view(),
                  lanes.actions.view(),
                  unobserved.view(),
                  {},
                  alone.rewards.view(),
                  alone.ended.data()},
                 count, {Stream(time).child(1)});
      lanes.step(0, count, Stream(time));
      for (Cell lane = 0; lane < count; ++lane) alone.step(lane, 1, Stream(time));
      require_same_step(lanes, alone);
      require_same_lanes("the state, with and without an observation,", lanes.states, unobserved,
                         count);
      lanes.restart_ended(Stream(time));
    }
  }
}

void fused_rollouts_equal_steps(const Model& model) {
  const ModelInfo& info = model.info();
  for (const std::size_t count : {1, 9, 85}) {
    const Crowd crowd(model, count);
    Row limits(count);
    for (Cell lane = 0; lane < count; ++lane) limits[lane] = (lane + 20) % 31;
    for (PolicyId policy = 0; policy < info.policies.size(); ++policy) {
      RealBuffer fused(info.objectives, count);
      RealBuffer generic(info.objectives, count);
      const auto batch = [&](RealBuffer& returns) {
        return RolloutBatch{crowd.states.view(), crowd.histories.view(), limits.data(),
                            returns.view()};
      };
      const std::uint64_t steps = model.rollout(policy, batch(fused), count, {Stream(1)});
      const std::uint64_t stepped =
          model.Model::rollout(policy, batch(generic), count, {Stream(1)});
      require(steps == stepped, "the policy '{}' takes {} steps one way and {} the other",
              info.policies[policy], steps, stepped);
      for (std::size_t lane = 0; lane < count; ++lane) {
        require_close("a rollout's return", fused.view().at(0, lane), generic.view().at(0, lane));
      }
    }
  }
}

void require_legal_actions(const Crowd& crowd, PolicyId policy) {
  const Model& model = *crowd.model;
  const Space& space = model.info().actions;
  if (!space.discrete()) return;
  Buffer legal(space.set_width(), crowd.count);
  model.action_sets(kLegalPolicy, model.known(crowd.states.view(), crowd.histories.view()),
                    legal.view(), crowd.count);
  for (std::size_t lane = 0; lane < crowd.count; ++lane) {
    const Cell action = crowd.actions.view().at(0, lane);
    require(
        action < space.count && ((legal.view().at(action / 32, lane) >> (action % 32)) & 1U) != 0,
        "the policy '{}' chose action {}, which is not legal", model.info().policies[policy],
        static_cast<std::int32_t>(action));
  }
}

void plays_within_its_facts(const Model& model) {
  const ModelInfo& info = model.info();
  const RewardRange range = info.rewards.value_or(RewardRange{-HUGE_VAL, HUGE_VAL});
  Crowd crowd(model, 64);
  for (std::uint64_t time = 1; time <= 60; ++time) {
    const PolicyId policy = time % info.policies.size();
    crowd.act(policy, 0, crowd.count, Stream(time));
    require_legal_actions(crowd, policy);
    crowd.step(0, crowd.count, Stream(time));
    for (std::size_t lane = 0; lane < crowd.count; ++lane) {
      const float reward = crowd.rewards.view().at(0, lane);
      if (info.observations.discrete()) {
        const Cell seen = crowd.observations.view().at(0, lane);
        require(seen < info.observations.count,
                "it gave observation {}, and observation_count is {}",
                static_cast<std::int32_t>(seen), info.observations.count);
      }
      require(std::isfinite(reward), "it gave a reward of {}", reward);
      require(
          reward >= static_cast<float>(range.lowest) && reward <= static_cast<float>(range.highest),
          "it gave a reward of {}, outside its range of {} to {}", reward, range.lowest,
          range.highest);
      require(crowd.ended[lane] != 0 || std::isfinite(crowd.likelihoods[lane]),
              "an observation that it gave has a log-likelihood of {}", crowd.likelihoods[lane]);
    }
    crowd.restart_ended(Stream(time));
  }
}

// Shown an observation and two states, one of which made it, Bayes's rule gives the maker a
// probability q. If the likelihood is the true one, q averages the same as q² + (1 - q)².
void require_calibrated(const Crowd& crowd, std::uint64_t time) {
  std::vector<float> rival(crowd.count);
  crowd.model->log_likelihood(crowd.states.view().from(1), crowd.actions.view(),
                              crowd.observations.view(), rival.data(), crowd.count - 1);
  double gap = 0;
  double squares = 0;
  for (std::size_t lane = 1; lane + 1 < crowd.count; ++lane) {
    if (crowd.ended[lane] != 0 || crowd.ended[lane + 1] != 0) continue;
    const double q = 1 / (1 + std::exp(double{rival[lane]} - crowd.likelihoods[lane]));
    const double term = q - (q * q) - ((1 - q) * (1 - q));
    gap += term;
    squares += term * term;
  }
  require(std::abs(gap) <= (5 * std::sqrt(squares)) + 3,
          "at step {}, the likelihood trusts observations {} than they deserve", time,
          gap < 0 ? "more" : "less");
}

void require_frequency(const Crowd& crowd, std::uint64_t time) {
  const Row seen = crowd.observations.view().row(0);
  std::vector<float> likelihoods(crowd.count);
  crowd.model->log_likelihood(crowd.states.view(), crowd.actions.view(), repeated(seen),
                              likelihoods.data(), crowd.count);
  double expected = 0;
  double counted = 0;
  for (std::size_t lane = 1; lane < crowd.count; ++lane) {
    if (crowd.ended[lane] != 0) continue;
    expected += std::exp(likelihoods[lane]);
    counted += crowd.observations.view().at(0, lane) == seen[0] ? 1 : 0;
  }
  require(std::abs(counted - expected) <= (4.5 * std::sqrt(expected)) + 3,
          "at step {}, observation {} came {} times, where the likelihood expects {:.0f}", time,
          seen[0], counted, expected);
}

void observations_fit_likelihood(const Model& model) {
  Crowd crowd(model, 3000);
  for (std::uint64_t time = 1; time <= 12; ++time) {
    crowd.act(kLegalPolicy, 0, 1, Stream(time));
    copy_lanes(repeated(crowd.actions.view().row(0)), crowd.actions.view(), crowd.count);
    crowd.step(0, crowd.count, Stream(time));
    require_calibrated(crowd, time);
    if (model.info().observations.discrete()) require_frequency(crowd, time);
    crowd.restart_ended(Stream(time));
  }
}

}  // namespace

std::vector<Check> domain_checks(const std::string& domain) {
  const auto on_model = [&](void (*test)(const Model&), bool needs_likelihood = false) {
    return [=]() -> std::string {
      const auto model = Domain(domain).model();
      if (needs_likelihood && !model->info().has_likelihood) return "it has no log_likelihood";
      test(*model);
      return "";
    };
  };
  return {
      {"its facts make sense", "Correct what facts() returns.", on_model(facts_make_sense)},
      {"the same random keys give the same steps",
       "Draw only through `draw`, and keep all that changes in the state. Set every member of a "
       "state, and leave no padding between them.",
       on_model(same_keys_give_same_steps)},
      {"a batch gives what its lanes give one at a time",
       "No lane may depend on another: every lane must make the same draws, in the same order, "
       "whatever any() says.",
       on_model(lanes_equal_scalar_rules)},
      {"a rollout gives what its steps give",
       "Rules must be functions of their arguments. In lanes they are also called after an "
       "episode's end, so they must stay within their tables there.",
       on_model(fused_rollouts_equal_steps)},
      {"actions, observations and rewards are as declared",
       "Widen the counts or the range in facts(), or correct the rules. Counts start from 0.",
       on_model(plays_within_its_facts)},
      {"observations come as log_likelihood says",
       "It must be the natural logarithm of the probability, or density, with which step draws "
       "the observation, given the action and the state after the step.",
       on_model(observations_fit_likelihood, true)}};
}

}  // namespace fogbench
