#include "fogbench/domains/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

std::size_t index_of_name(std::string_view kind, const std::vector<std::string>& names,
                          const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw UsageError(fmt::format("this domain has no {} '{}'; it has {}{}", kind, name,
                                 fmt::join(names, ", "), names.empty() ? "none" : ""));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::optional<TabularBound> as_tabular(const ModelInfo& info, BoundId bound) {
  if (bound < info.bounds.size()) return std::nullopt;
  return static_cast<TabularBound>(bound - info.bounds.size());
}

}  // namespace

std::uint64_t Model::rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                             const Noise& noise) const {
  constexpr std::size_t kBlock = 256;  // Lanes whose columns stay in the nearest cache.
  const std::size_t room = std::min(count, kBlock);
  // What a lane carries from step to step lies in one buffer, so that one loop moves it.
  enum : std::uint8_t { kOrigin, kKey, kPolicyKey, kLimit, kOwnColumns };
  Buffer buffer(kOwnColumns + info_.state_width + info_.history_width, room);
  const Columns carried = buffer.view();
  const Columns states = carried.slice(kOwnColumns, info_.state_width);
  const Columns histories = carried.slice(kOwnColumns + info_.state_width, info_.history_width);
  Buffer actions(info_.actions.width, room);
  Buffer observations(info_.observations.width, room);
  RealBuffer rewards(info_.objectives, room);
  RealBuffer sums(info_.objectives, room);
  const RealColumns totals = sums.view();
  Row ended(room);

  // Hands over the returns of the lanes that have ended, and fills their places from the last.
  const auto retire = [&](std::size_t running) {
    for (std::size_t lane = running; lane-- > 0;) {
      if (ended[lane] == 0) continue;
      --running;
      for (std::size_t goal = 0; goal < totals.width; ++goal) {
        batch.returns.at(goal, carried.at(kOrigin, lane)) =
            std::exchange(totals.at(goal, lane), totals.at(goal, running));
      }
      for (std::size_t cell = 0; cell < carried.width; ++cell) {
        carried.at(cell, lane) = carried.at(cell, running);
      }
    }
    return running;
  };

  const Noise acting{.stream = noise.stream, .keys = carried.column(kPolicyKey)};
  const Noise moving{.stream = noise.stream, .keys = carried.column(kKey)};
  std::uint64_t steps = 0;
  for (std::size_t first = 0; first < count; first += kBlock) {
    std::size_t running = std::min(kBlock, count - first);
    copy_lanes(batch.states.from(first), states, running);
    copy_lanes(batch.histories.from(first), histories, running);
    for (std::size_t lane = 0; lane < running; ++lane) {
      const Cell origin = carried.at(kOrigin, lane) = static_cast<Cell>(first + lane);
      const Cell key = noise.keys != nullptr ? noise.keys[origin] : noise.first_key + origin;
      carried.at(kKey, lane) = key;
      carried.at(kPolicyKey, lane) = batch.policy_keys != nullptr ? batch.policy_keys[origin] : key;
      carried.at(kLimit, lane) = batch.steps_left[origin];
      ended[lane] = batch.steps_left[origin] == 0 ? 1 : 0;
      for (std::size_t goal = 0; goal < totals.width; ++goal) totals.at(goal, lane) = 0;
    }
    running = retire(running);
    float weight = 1;
    for (Cell time = 0; running > 0; ++time) {
      const std::uint64_t now = batch.first_step + time;
      act(policy, known(states, histories), actions.view(), running, acting.child(2 * now));
      step({states, actions.view(), states, observations.view(), rewards.view(), ended.data()},
           running, moving.child((2 * now) + 1));
      remember(histories, known(states, histories).visible, actions.view(), observations.view(),
               running);
      for (std::size_t goal = 0; goal < totals.width; ++goal) {
        for (std::size_t lane = 0; lane < running; ++lane) {
          totals.column(goal)[lane] += weight * rewards.view().column(goal)[lane];
        }
      }
      Cell any_ended = 0;
      for (std::size_t lane = 0; lane < running; ++lane) {
        any_ended |= ended[lane] |= carried.column(kLimit)[lane] == time + 1 ? 1U : 0U;
      }
      steps += running;
      weight *= static_cast<float>(info_.discount);
      if (any_ended != 0) running = retire(running);
    }
  }
  return steps;
}

std::string Model::action_name(RowView action) const {
  if (info_.actions.discrete()) {
    const Cell index = action.front();
    return index < info_.action_names.size() ? info_.action_names[index] : fmt::to_string(index);
  }
  std::vector<float> values(action.size());
  std::ranges::transform(action, values.begin(), std::bit_cast<float, Cell>);
  return fmt::format("({})", fmt::join(values, ", "));
}

PolicyId Model::policy(const std::string& name) const {
  return index_of_name("rollout policy", info_.policies, name);
}

BoundId Model::bound(const std::string& name) const {
  std::vector<std::string> names(info_.bounds.size());
  std::ranges::transform(info_.bounds, names.begin(), &BoundInfo::name);
  names.insert(names.end(), kTabularBoundNames.begin(), kTabularBoundNames.end());
  const BoundId found = index_of_name("bound", names, name);
  if (const auto tabular = as_tabular(info_, found)) std::ignore = tabulation().lanes(*tabular);
  return found;
}

BoundInfo Model::bound_info(BoundId bound) const {
  const auto tabular = as_tabular(info_, bound);
  if (!tabular) return info_.bounds[bound];
  return {std::string(kTabularBoundNames.at(static_cast<std::size_t>(*tabular))),
          tabular == TabularBound::kBlind ? BoundInfo::Side::kLower : BoundInfo::Side::kUpper};
}

void Model::state_values(BoundId bound, ConstColumns states, float* out, std::size_t count) const {
  if (const auto tabular = as_tabular(info_, bound)) {
    tabulation().state_values(*tabular, states, out, count);
  } else {
    own_state_values(bound, states, out, count);
  }
}

float Model::set_value(BoundId bound, ConstColumns states, const float* weights,
                       std::size_t count) const {
  if (const auto tabular = as_tabular(info_, bound); tabular && tabular != TabularBound::kMdp) {
    return tabulation().set_value(*tabular, states, weights, count);
  }
  std::array<float, 256> values;
  double sum = 0;
  for (std::size_t first = 0; first < count; first += values.size()) {
    const std::size_t size = std::min(values.size(), count - first);
    state_values(bound, states.from(first), values.data(), size);
    sum += weights != nullptr
               ? std::transform_reduce(values.data(), values.data() + size, weights + first, 0.0F)
               : std::reduce(values.data(), values.data() + size);
  }
  return static_cast<float>(sum);
}

const Tabulation& Model::tabulation() const {
  return tabulation_.get([this] { return Tabulation(*this); });
}

void Model::all_actions(Columns sets, std::size_t count) const {
  for (std::size_t word = 0; word < sets.width; ++word) {
    const auto members = std::min<std::uint64_t>(info_.actions.count - (32 * word), 32);
    std::fill_n(sets.column(word), count, static_cast<Cell>((1ULL << members) - 1));
  }
}

}  // namespace fogbench
