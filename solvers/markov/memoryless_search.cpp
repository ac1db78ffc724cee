#include "fogbench/solvers/markov/memoryless_search.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/solvers/markov/ascent.hpp"
#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/discounted_return.hpp"

namespace fogbench::markov {
namespace {

// The gain of a policy that now and then acts at random. All such policies have the same closed
// classes, so this is smooth, where the gain itself may jump as a chance reaches 0.
class TremblingGain final : public Objective {
 public:
  explicit TremblingGain(AverageReward& gain) : gain_(&gain) {}

  static Controller trembling(Controller controller) {
    constexpr double kTremble = 1e-7;
    for (double& chance : controller.chances) {
      chance += kTremble * ((1.0 / controller.choices()) - chance);
    }
    return controller;
  }

  double value(const Controller& controller) override {
    return gain_->value(trembling(controller));
  }
  const Slope& slope() override { return gain_->slope(); }

 private:
  AverageReward* gain_;
};

Attempt climb_gain(const EmissionForm& form, Controller controller, Leash& leash) {
  AverageReward gain(form, 1);
  TremblingGain smooth(gain);
  const double trembling = ascend(smooth, controller, leash);
  const double steady = gain.value(controller);
  if (steady >= trembling - (1e-12 * std::abs(trembling))) return {std::move(controller), steady};
  return {TremblingGain::trembling(std::move(controller)), trembling};
}

}  // namespace

MemorylessSearch search_memoryless(const EmissionForm& form, Criterion criterion,
                                   const RestartSetup& setup) {
  Numbers values(attempt_count(setup), -std::numeric_limits<double>::infinity());
  MemorylessSearch search{run_restarts(setup, [&](int index, Stream stream, Leash& leash) {
    Attempt attempt{Controller::uniform(form, 1)};
    if (index > 0) {
      draw_rows(attempt.controller.chances, form.actions(), index % 2 == 1 ? 1 : 0.2, stream);
    }
    if (criterion == Criterion::kAverage) {
      attempt = climb_gain(form, std::move(attempt.controller), leash);
    } else {
      DiscountedReturn objective(form, 1);
      attempt.value = ascend(objective, attempt.controller, leash);
    }
    values[index] = attempt.value;
    return attempt;
  })};
  const double enough = search.found.best.value - (1e-6 * (1 + std::abs(search.found.best.value)));
  search.reaching_best = static_cast<int>(
      std::ranges::count_if(values, [&](double value) { return value >= enough; }));
  return search;
}

}  // namespace fogbench::markov
