#include "fogbench/solvers/online/leaves.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace fogbench {

OptionSpec LeafEstimator::rollout_option() {
  return text_option("rollout", Auto(),
                     "The domain's rollout policy, such as legal or preferred; auto is its best");
}

OptionSpec LeafEstimator::leaf_option() {
  return text_option("leaf", Auto(),
                     "What a leaf is worth: `rollout`, or a bound of the domain; auto is the "
                     "domain's choice, or `rollout` if you name one");
}

LeafEstimator::Settings LeafEstimator::settings_from(Options& options, const Model& model) {
  Settings settings{.policy = model.policy(options.resolve("rollout", model.info().rollout))};
  if (options.given("rollout")) options.prefer("leaf", "rollout");
  const auto& leaf = options.resolve<std::string>("leaf", "rollout");
  if (leaf != "rollout") settings.bound = model.bound(leaf);
  return settings;
}

LeafEstimator::LeafEstimator(const Model& model, const Settings& settings, std::size_t most_leaves)
    : model_(&model),
      settings_(settings),
      steps_(settings.team != nullptr && !settings.bound ? settings.team->size() : 1) {
  returns_ = {steps_.size(), most_leaves};
}

std::uint64_t LeafEstimator::estimate(const RolloutBatch& batch, std::size_t count,
                                      const Noise& noise) {
  if (count == 0) return 0;
  if (settings_.bound) {
    model_->state_values(*settings_.bound, batch.states, batch.returns.data, count);
    return 0;
  }
  if (steps_.size() == 1) return model_->rollout(settings_.policy, batch, count, noise);

  const RealColumns returns = returns_.view();
  const int threads = settings_.team->run(steps_.size(), [&](std::size_t copy, int /*member*/) {
    const RolloutBatch own{batch.states, batch.histories, batch.steps_left, returns.slice(copy, 1)};
    steps_[copy] = model_->rollout(settings_.policy, own, count, noise.child(copy));
  });
  threads_used_ = std::max(threads_used_, threads);
  for (std::size_t lane = 0; lane < count; ++lane) {
    float sum = 0;
    for (std::size_t copy = 0; copy < returns.width; ++copy) sum += returns.at(copy, lane);
    batch.returns.at(0, lane) = sum / static_cast<float>(returns.width);
  }
  return std::reduce(steps_.begin(), steps_.end());
}

int LeafEstimator::take_threads_used() { return std::exchange(threads_used_, 1); }

}  // namespace fogbench
