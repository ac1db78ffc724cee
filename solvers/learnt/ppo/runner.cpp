#include "fogbench/solvers/learnt/ppo/runner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fogbench::learnt {
namespace {

std::span<float> row_of(std::vector<float>& rows, std::size_t row, std::size_t width) {
  return std::span(rows).subspan(row * width, width);
}

void append(std::span<const float> row, std::vector<float>& rows) {
  rows.insert(rows.end(), row.begin(), row.end());
}

// A policy that has grown sure of itself has tiny advantages. Blown up to the usual size they would
// drown the bonus for entropy, and it would never explore again.
void standardise(std::vector<float>& numbers) {
  constexpr float kLeastDeviation = 0.3F;
  const auto count = static_cast<float>(numbers.size());
  const float mean = std::reduce(numbers.begin(), numbers.end()) / count;
  for (float& number : numbers) number -= mean;
  const float squares =
      std::transform_reduce(numbers.begin(), numbers.end(), numbers.begin(), 0.0F);
  for (float& number : numbers) number /= std::max(std::sqrt(squares / count), kLeastDeviation);
}

}  // namespace

Runner::Runner(const Model& model, const Agent& agent, const Settings& settings, Stream stream)
    : agent_(&agent),
      settings_(settings),
      stream_(stream),
      crowd_(model, settings.minibatches * settings.lanes_each, stream.child(1)),
      lanes_(crowd_.count),
      seen_(model.info().visible_width + model.info().observations.width, crowd_.count),
      legal_(model.info().actions.set_width(), crowd_.count),
      memories_(crowd_.count * agent.shape.width),
      logits_(crowd_.count * agent.shape.actions),
      values_(crowd_.count * agent.shape.critics),
      minibatches_(settings.minibatches) {}

void Runner::play() {
  const Stretches none;
  endings_.clear();
  for (std::size_t index = 0; index < minibatches_.size(); ++index) {
    minibatches_[index] = none;
    append(row_of(memories_, index, settings_.lanes_each * agent_->shape.width),
           minibatches_[index].memories);
  }
  for (std::size_t step = 0; step < settings_.steps; ++step) {
    stream_ = stream_.child(0);
    look(memories_);
    act(stream_.child(3));
    crowd_.step(0, crowd_.count, stream_);
    note_step();
    crowd_.restart_ended(stream_);
  }
  // The values of where the stretch ends.
  std::vector<float> spare = memories_;
  look(spare);
}

void Runner::look(std::vector<float>& memories) {
  const ConstColumns visible = crowd_.known().visible;
  const Columns observations = seen_.view().slice(visible.width, crowd_.observations.view().width);
  copy_lanes(visible, seen_.view().slice(0, visible.width), crowd_.count);
  copy_lanes(crowd_.observations.view(), observations, crowd_.count);
  inputs_.clear();
  for (std::size_t lane = 0; lane < crowd_.count; ++lane) {
    std::optional<Cell> last = crowd_.actions.view().at(0, lane);
    if (lanes_[lane].step == 0) {
      last.reset();
      for (std::size_t cell = 0; cell < observations.width; ++cell) observations.at(cell, lane) = 0;
      std::ranges::fill(row_of(memories, lane, agent_->shape.width), 0.0F);
    }
    agent_->perceive(seen_.view().from(lane), last, inputs_);
  }
  agent_->network->step(inputs_, memories, logits_, values_);
}

void Runner::act(Stream stream) {
  const ActorCritic::Shape& shape = agent_->shape;
  crowd_.model->action_sets(kLegalPolicy, crowd_.known(), legal_.view(), crowd_.count);
  for (std::size_t lane = 0; lane < crowd_.count; ++lane) {
    Stretches& play = minibatches_[lane / settings_.lanes_each];
    const std::span logits = row_of(logits_, lane, shape.actions);
    for (std::size_t action = 0; action < shape.actions; ++action) {
      logits[action] +=
          play.barred.emplace_back(has_action(legal_.view(), lane, action) ? 0 : Agent::kBarred);
    }
    const Drawn drawn = draw_action(logits, stream.child(lane).unit());
    crowd_.actions.view().at(0, lane) = drawn.action;
    append(row_of(inputs_, lane, shape.inputs), play.inputs);
    append(row_of(values_, lane, shape.critics), play.values);
    play.continues.push_back(lanes_[lane].step > 0 ? 1 : 0);
    play.actions.push_back(drawn.action);
    play.log_chances.push_back(drawn.log_chance);
  }
}

void Runner::note_step() {
  const ModelInfo& info = crowd_.model->info();
  for (std::size_t index = 0; index < crowd_.count; ++index) {
    Lane& lane = lanes_[index];
    const float reward = crowd_.rewards.view().at(0, index);
    lane.total += std::exchange(lane.weight, lane.weight * info.discount) * reward;
    lane.recent = (lane.recent * settings_.discount) + reward;
    totals_.squares += lane.recent * lane.recent;
    ++totals_.steps;
    const bool capped = ++lane.step == info.horizon && crowd_.ended[index] == 0;
    if (capped) crowd_.ended[index] = 1;
    endings_.push_back({reward, crowd_.ended[index] != 0, capped});
    if (crowd_.ended[index] == 0) continue;
    totals_.returns += std::exchange(lane, {}).total;
    ++totals_.episodes;
  }
}

// The agent is not told the time, so a step at the episode's cap is taken to lead to its own value.
void Runner::assess() {
  const std::size_t critics = agent_->shape.critics;
  for (Stretches& play : minibatches_) {
    play.advantages.resize(play.actions.size());
    play.targets.resize(play.values.size());
  }
  for (std::size_t lane = 0; lane < crowd_.count; ++lane) {
    Stretches& play = minibatches_[lane / settings_.lanes_each];
    for (std::size_t critic = 0; critic < critics; ++critic) {
      float onward = values_[(lane * critics) + critic];
      for (std::size_t step = settings_.steps; step-- > 0;) {
        const std::size_t row = (step * settings_.lanes_each) + (lane % settings_.lanes_each);
        const Ending& ending = endings_[(step * crowd_.count) + lane];
        const float value = play.values[(row * critics) + critic];
        if (ending.ends) onward = ending.capped && settings_.discount < 1 ? value : 0;
        const float target = (ending.reward / agent_->return_scale) + (settings_.discount * onward);
        play.targets[(row * critics) + critic] = target;
        if (critic == 0) play.advantages[row] = target - value;
        onward = std::lerp(value, target, settings_.lambdas[critic]);
      }
    }
  }
  for (Stretches& play : minibatches_) standardise(play.advantages);
}

}  // namespace fogbench::learnt
