#pragma once

// Calls a model with plain rows, for tests of one domain's rules.

#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

#include "fogbench/domains/domain.hpp"

namespace fogbench {

class Driver {
 public:
  struct Step {
    Row state;
    Cell observation = 0;
    float reward = 0;
    Cell terminal = 0;
  };

  explicit Driver(std::string_view domain) : model_(Domain(domain).model()) {}

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const ModelInfo& info() const { return model_->info(); }

  // Each call draws afresh.
  Buffer starts(std::size_t count) {
    Buffer states(info().state_width, count);
    model_->initial(states.view(), count, noise());
    return states;
  }
  Row start() { return starts(1).view().row(0); }

  Step step(Row state, Cell action) {
    Step next{.state = std::move(state)};
    model_->step({single(next.state),
                  {&action, 1, 1},
                  single(next.state),
                  {&next.observation, 1, 1},
                  {&next.reward, 1, 1},
                  &next.terminal},
                 1, noise());
    return next;
  }

  // The share of 4,000 such steps for which `holds` is true: within 0.03 of the probability.
  template <class Predicate>
  double frequency(const Row& state, Cell action, Predicate holds) {
    constexpr int kTrials = 4000;
    int count = 0;
    for (int trial = 0; trial < kTrials; ++trial) count += holds(step(state, action)) ? 1 : 0;
    return static_cast<double>(count) / kTrials;
  }

  [[nodiscard]] double likelihood(const Row& state, Cell action, Cell observation) const {
    float logarithm = 0;
    model_->log_likelihood(repeated(state), {&action, 1, 1}, {&observation, 1, 1}, &logarithm, 1);
    return std::exp(logarithm);
  }

  [[nodiscard]] float value(const std::string& bound, const Row& state) const {
    float result = 0;
    model_->state_values(model_->bound(bound), repeated(state), &result, 1);
    return result;
  }

  // Of whole episodes from the initial belief.
  double mean_return(const std::string& policy, std::size_t episodes) {
    const Buffer states = starts(episodes);
    const Row blank(info().history_width);
    const Row limits(episodes, info().horizon);
    std::vector<float> returns(episodes);
    model_->rollout(model_->policy(policy),
                    {states.view(), repeated(blank), limits.data(), {returns.data(), 0, 1}},
                    episodes, noise());
    return std::accumulate(returns.begin(), returns.end(), 0.0) / static_cast<double>(episodes);
  }

  Noise noise() { return {Stream(++calls_)}; }

 private:
  std::shared_ptr<const Model> model_;
  std::uint64_t calls_ = 0;
};

}  // namespace fogbench
