#include "fogbench/domains/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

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
  const auto found = std::ranges::find(info_.policies, name);
  if (found == info_.policies.end()) {
    throw UsageError(fmt::format("this domain has no rollout policy '{}'; it has {}", name,
                                 fmt::join(info_.policies, ", ")));
  }
  return static_cast<PolicyId>(found - info_.policies.begin());
}

}  // namespace fogbench
