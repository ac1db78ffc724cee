#pragma once

// Makes several objectives of a domain that has one, by crediting each reward to one of them.

#include <memory>

#include "fogbench/domains/wrapper.hpp"
#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

// `part(action, reward)` gives, in lanes, the objective that a step's reward belongs to.
template <class Part>
class SplitModel final : public ModelWrapper {
 public:
  // `info` is the whole's, with its reward_parts filled in.
  SplitModel(const std::shared_ptr<const Model>& whole, ModelInfo info, Part part)
      : ModelWrapper(whole, describe(std::move(info))), part_(part) {}

  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    StepBatch own = batch;
    own.rewards = batch.rewards.slice(0, 1);
    inner().step(own, count, noise);
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t size) {
      const Real<Vector> reward = load<Vector>(own.rewards.data + first, size);
      const Word<Vector> action = batch.actions.shared
                                      ? Word<Vector>(*batch.actions.data)
                                      : load<Vector>(batch.actions.data + first, size);
      const Int<Vector> owner = part_(as_int(action), reward);
      for (std::size_t part = 0; part < batch.rewards.width; ++part) {
        store(select(owner == static_cast<int>(part), reward, 0.0F),
              batch.rewards.column(part) + first, size);
      }
    });
  }

 private:
  static ModelInfo describe(ModelInfo info) {
    info.objectives = info.reward_parts.size();
    // The whole's bounds and tuning were for another reward.
    info.bounds.clear();
    info.scenario = {.lower = "blind", .upper = "fib"};
    info.solver_options.clear();
    return info;
  }

  Part part_;
};

template <class Part>
std::shared_ptr<const Model> split_reward(const std::shared_ptr<const Model>& whole, ModelInfo info,
                                          Part part) {
  return std::make_shared<SplitModel<Part>>(whole, std::move(info), part);
}

}  // namespace fogbench
