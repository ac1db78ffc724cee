#include "fogbench/domains/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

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

}  // namespace

std::uint64_t Model::rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                             const Noise& noise) const {
  constexpr Cell kRunning = 0;
  const std::size_t room = count + kWidestLanes;
  // What a lane carries from step to step lies in one buffer, so that one call packs it.
  Buffer carried(info_.state_width + info_.history_width + 2, room);
  const Columns states = carried.view().slice(0, info_.state_width);
  const Columns histories = carried.view().slice(info_.state_width, info_.history_width);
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
    ended[lane] = batch.steps_left[lane] == 0 ? 1 : 0;
    for (std::size_t goal = 0; goal < info_.objectives; ++goal) batch.returns.at(goal, lane) = 0;
  }

  const Noise keyed{.stream = noise.stream, .keys = keys};
  std::uint64_t steps = 0;
  float weight = 1;
  for (std::uint64_t time = 0;; ++time) {
    count = pack_lanes(carried.view(), std::span(ended).first(count), kRunning, carried.view());
    if (count == 0) return steps;
    act(policy, known(states, histories), actions.view(), count, keyed.child(2 * time));
    step({states, actions.view(), states, observations.view(), rewards.view(), ended.data()}, count,
         keyed.child((2 * time) + 1));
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
  return index_of_name("bound", names, name);
}

void Model::all_actions(Columns sets, std::size_t count) const {
  for (std::size_t word = 0; word < sets.width; ++word) {
    const auto members = std::min<std::uint64_t>(info_.actions.count - (32 * word), 32);
    std::fill_n(sets.column(word), count, static_cast<Cell>((1ULL << members) - 1));
  }
}

}  // namespace fogbench
