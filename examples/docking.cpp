// A boat must come gently to a quay in fog. Its position and speed are hidden, and its range
// finder is the noisier the farther out it is. The rules are plain C++, for one boat at a time.

#include <fmt/format.h>

#include <cmath>

#include "fogbench/domains/binning.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace {

using namespace fogbench;  // NOLINT(google-build-using-namespace)

struct Docking {
  float fog;

  struct State {
    float distance;  // From the quay.
    float speed;     // Towards it.
  };

  // Leaving observation_count at 0 says that observations are continuous.
  static Facts facts() {
    return {.discount = 0.95,
            .horizon = 40,
            .action_count = 3,
            .rewards = RewardRange{-20, 100},
            .action_names = {"astern", "coast", "ahead"}};
  }

  static State initial(Draws<>& draw) { return {draw.uniform(4, 8), draw.uniform(0, 0.5F)}; }

  Outcome<Scalar, float> step(State& state, int action, Draws<>& draw) const {
    state.speed += draw.normal(0.25F * static_cast<float>(action - 1), 0.05F);
    state.distance -= state.speed;
    const float reading = draw.normal(state.distance, deviation(state));
    if (state.distance > 0) return {.observation = reading, .reward = -1, .terminal = false};
    return {reading, state.speed < 0.4F ? 100.0F : -20.0F, true};
  }

  // Optional, but continuous observations need it for a weighted particle filter.
  [[nodiscard]] float log_likelihood(const State& state, int /*action*/, float reading) const {
    return normal_log_density(reading - state.distance, deviation(state));
  }

  // Optional: what 'fogbench replay' shows.
  static std::string picture(const State& state) {
    return fmt::format("{:.2f} from the quay, at speed {:.2f}\n", state.distance, state.speed);
  }

  [[nodiscard]] float deviation(const State& state) const {
    return 0.1F + (fog * std::abs(state.distance));
  }
};

// with_binning adds the option observation_bin, for planners that need discrete observations.
const Registered<DomainEntry> kDocking(with_binning({
    .about = {.name = "docking",
              .summary = "Bring a boat gently to a quay in fog",
              .options = {real_option("fog", 0.2, 0, 10,
                                      "A reading's noise per unit of distance")}},
    .make =
        [](Options& options, Stream /*layout*/) {
          return make_model(Docking{static_cast<float>(options.get<double>("fog"))});
        },
}));

}  // namespace
