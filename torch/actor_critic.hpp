#pragma once

// The network and the loss of recurrent PPO with the λ-discrepancy (Allen, Kirtland, Tao and
// others, 2024): a dense layer, a gated recurrent unit, and two more layers in each head.

#include "parameters.hpp"

namespace fogbench::learnt {

class TorchActorCritic final : public Parameters<ActorCritic> {
 public:
  TorchActorCritic(const Shape& shape, std::uint64_t seed)
      : Parameters(seed),
        width_(shape.width),
        input_(dense(shape.inputs, width_)),
        fresh_(dense(width_, width_, shape.recurrent ? 1 : kReluGain)),
        actor_(two_layers(width_, width_, shape.actions, 0.01)) {
    for (std::size_t critic = 0; critic < shape.critics; ++critic) {
      critics_.push_back(two_layers(width_, width_, 1, 1));
    }
    if (shape.recurrent) {
      unit_ = {dense(width_, 2 * width_, 1), matrix(width_, 2 * width_, 1),
               dense(width_, width_, 1)};
    }
    join();
  }

  void step(const std::vector<float>& inputs, std::vector<float>& memories,
            std::vector<float>& logits, std::vector<float>& values) const override {
    const c10::InferenceMode no_gradients;
    const NoSubnormals fast;
    const std::size_t lanes = memories.size() / width_;
    const Tensor kept = remembered(rows_of(inputs, lanes), rows_of(memories, lanes),
                                   at::ones({static_cast<std::int64_t>(lanes), 1}));
    copy_out(kept, memories);
    copy_out(actor_(kept), logits);
    if (!values.empty()) copy_out(values_of(kept), values);
  }

  [[nodiscard]] Gradient gradient(const Stretches& play,
                                  const Weighting& weighting) const override {
    constexpr double kClip = 0.2;
    const NoSubnormals fast;
    const std::size_t rows = play.actions.size();
    const Tensor kept = remembered(rows_of(play.inputs, rows),
                                   rows_of(play.memories, play.memories.size() / width_),
                                   rows_of(play.continues, rows));

    const Tensor logs = (actor_(kept) + rows_of(play.barred, rows)).log_softmax(1);
    const Tensor taken = logs.gather(1, view_of(play.actions).unsqueeze(1)).squeeze(1);
    const Tensor ratios = (taken - view_of(play.log_chances)).exp();
    const Tensor advantages = view_of(play.advantages);
    const Tensor surrogate =
        -at::minimum(ratios * advantages, ratios.clamp(1 - kClip, 1 + kClip) * advantages).mean();
    const Tensor entropy = -(logs.exp() * logs).sum(1).mean();

    const Tensor values = values_of(kept);
    const Tensor old = rows_of(play.values, rows);
    const Tensor targets = rows_of(play.targets, rows);
    const Tensor clipped = old + (values - old).clamp(-kClip, kClip);
    Tensor value_loss =
        at::maximum((values - targets).square(), (clipped - targets).square()).mean();
    if (critics_.size() > 1) {
      value_loss = at::lerp(value_loss, at::mse_loss(values.select(1, 0), values.select(1, 1)),
                            weighting.discrepancy);
    }
    const Tensor policy_loss = surrogate - (entropy * weighting.entropy);
    return gradient_of(policy_loss + (value_loss * 0.5), value_loss, policy_loss);
  }

 private:
  // With `fresh_`, a gated recurrent unit. Its gates are the reset and the update.
  struct Unit {
    Dense gates_from_input;
    Tensor gates_from_memory;
    Dense fresh_from_memory;
  };

  // The memories after each step. What needs no memory is done for all steps at once.
  [[nodiscard]] Tensor remembered(const Tensor& inputs, Tensor memory,
                                  const Tensor& continues) const {
    const Tensor seen = input_(inputs).relu_();
    if (!unit_) return fresh_(seen).relu_();
    const std::int64_t lanes = memory.size(0);
    const std::vector<Tensor> gate_sums = unit_->gates_from_input(seen).split(lanes);
    const std::vector<Tensor> fresh_sums = fresh_(seen).split(lanes);
    std::vector<Tensor> steps = continues.split(lanes);
    for (std::size_t step = 0; step < steps.size(); ++step) {
      memory = memory * steps[step];
      const std::vector<Tensor> gates =
          at::addmm(gate_sums[step], memory, unit_->gates_from_memory).sigmoid_().chunk(2, 1);
      // tanh by way of the sigmoid, which LibTorch computes several times sooner.
      const Tensor sums = at::addcmul(fresh_sums[step], gates[0], unit_->fresh_from_memory(memory));
      const Tensor fresh = sums.mul_(2).sigmoid_().mul(2).sub_(1);
      steps[step] = memory = at::addcmul(fresh, gates[1], memory - fresh);
    }
    return at::cat(steps);
  }

  [[nodiscard]] Tensor values_of(const Tensor& memories) const {
    std::vector<Tensor> values;
    values.reserve(critics_.size());
    for (const TwoLayers& critic : critics_) values.push_back(critic(memories));
    return at::cat(values, 1);
  }

  std::size_t width_;
  Dense input_;
  Dense fresh_;
  TwoLayers actor_;
  std::vector<TwoLayers> critics_;
  std::optional<Unit> unit_;
};

}  // namespace fogbench::learnt
