#include "fogbench/domains/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <tuple>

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
  constexpr Cell kRunning = 0;
  const std::size_t room = count + kWidestLanes;
  // What a lane carries from step to step lies in one buffer, so that one call packs it.
  Buffer carried(info_.state_width + info_.history_width + 3, room);
  const Columns states = carried.view().slice(0, info_.state_width);
  const Columns histories = carried.view().slice(info_.state_width, info_.history_width);
  Cell* const policy_keys = carried.view().column(carried.view().width - 3);
  Cell* const origins = carried.view().column(carried.view().width - 2);
  Cell* const keys = carried.view().column(carried.view().width - 1);
  Buffer actions(info_.actions.width, room);
  Buffer observations(info_.observations.width, room);
  RealBuffer rewards(info_.objectives, room);
  Row ended(count);

  copy_lanes(batch.states, states, count);
  copy_lanes(batch.histories, histories, count);
  for (Cell lane = 0; lane < count; ++lane) {
    origins[lane] = lane;
    keys[lane] = noise.keys != nullptr ? noise.keys[lane] : noise.first_key + lane;
    policy_keys[lane] = batch.policy_keys != nullptr ? batch.policy_keys[lane] : keys[lane];
    ended[lane] = batch.steps_left[lane] == 0 ? 1 : 0;
    for (std::size_t goal = 0; goal < info_.objectives; ++goal) batch.returns.at(goal, lane) = 0;
  }

  const Noise acting{.stream = noise.stream, .keys = policy_keys};
  const Noise moving{.stream = noise.stream, .keys = keys};
  std::uint64_t steps = 0;
  float weight = 1;
  for (std::uint64_t time = 0;; ++time) {
    count = pack_lanes(carried.view(), std::span(ended).first(count), kRunning, carried.view());
    if (count == 0) return steps;
    const std::uint64_t now = batch.first_step + time;
    act(policy, known(states, histories), actions.view(), count, acting.child(2 * now));
    step({states, actions.view(), states, observations.view(), rewards.view(), ended.data()}, count,
         moving.child((2 * now) + 1));
    remember(histories, known(states, histories).visible, actions.view(), observations.view(),
             count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (std::size_t goal = 0; goal < info_.objectives; ++goal) {
        batch.returns.at(goal, origins[lane]) += weight * rewards.view().at(goal, lane);
      }
      if (batch.steps_left[origins[lane]] == time + 1) ended[lane] = 1;
    }
    steps += count;
    weight *= static_cast<float>(info_.discount);
  }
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
