#include "fogbench/solvers/scenario/heuristic.hpp"

#include <algorithm>
#include <cmath>

namespace fogbench::scenario {

using Kind = BoundSource::Kind;

Heuristic::Heuristic(const Model& model, const BoundSource& source, std::size_t lanes)
    : model_(&model),
      source_(source),
      values_(lanes + kWidestLanes),
      indices_(lanes),
      steps_left_(lanes),
      one_key_(lanes),
      histories_(model.info().history_width, source.kind == Kind::kRollout ? lanes : 0) {
  if (source.kind == Kind::kMode) mode_.emplace(model, lanes);
}

std::uint64_t Heuristic::evaluate(Successors& batch, std::size_t count, RowView history, int depth,
                                  const Outlook& outlook) {
  switch (source_.kind) {
    case Kind::kTrivial:
      std::fill_n(values_.begin(), count, trivial_value(outlook.steps_left - depth));
      break;
    case Kind::kStates:
      model_->state_values(source_.id, batch.states(), values_.data(), count);
      break;
    case Kind::kSets:
      model_->tabulation().rows().find(batch.states(), indices_.data(), count);
      break;
    case Kind::kRollout:
      return roll_out(batch, count, history, depth, outlook);
    case Kind::kMode:
      return mode_->roll_out(batch, count, outlook.stream, depth, outlook.rollout_end,
                             values_.data());
  }
  return 0;
}

float Heuristic::set_value(const Cell* indices, const float* weights, std::size_t count) const {
  const ValueLanes& table = model_->tabulation().lanes(static_cast<TabularBound>(source_.id));
  return table.best_for_set(indices, weights, count).value;
}

std::optional<Cell> Heuristic::first_action(ConstColumns states, std::size_t count, RowView history,
                                            const Outlook& outlook) {
  if (source_.kind == Kind::kMode) return mode_->act(states, count);
  if (source_.kind != Kind::kRollout) return std::nullopt;
  Cell action = 0;
  model_->act(source_.id, model_->known(states, repeated(history)), single(std::span(&action, 1)),
              1, {outlook.stream.child(0)});
  return action;
}

// The policy reads only the history and draws with one key, so lanes that the agent could not tell
// apart take one action, with no need to group them.
std::uint64_t Heuristic::roll_out(Successors& batch, std::size_t count, RowView history, int depth,
                                  const Outlook& outlook) {
  copy_lanes(repeated(history), histories_.view(), count);
  model_->remember(histories_.view(), batch.visible(), batch.action_column(),
                   batch.observations.view(), count);
  const Cell steps = std::max(outlook.rollout_end - depth, 0);
  std::transform(batch.terminal.data(), &batch.terminal[count], steps_left_.begin(),
                 [steps](Cell ended) { return ended != 0 ? 0 : steps; });
  return model_->rollout(source_.id,
                         {.states = batch.states(),
                          .histories = histories_.view(),
                          .steps_left = steps_left_.data(),
                          .returns = {values_.data(), values_.size(), 1},
                          .first_step = static_cast<std::uint64_t>(depth),
                          .policy_keys = one_key_.data()},
                         count, {.stream = outlook.stream, .keys = batch.keys()});
}

float Heuristic::trivial_value(int steps) const {
  const double discount = model_->info().discount;
  const double repeats = discount < 1 ? (1 - std::pow(discount, steps)) / (1 - discount) : steps;
  return source_.accrues ? source_.reward * static_cast<float>(repeats) : source_.reward;
}

}  // namespace fogbench::scenario
