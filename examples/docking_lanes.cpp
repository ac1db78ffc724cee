// docking.cpp in lanes: the same rules as templates over a lane type L, so that one call moves a
// SIMD register of boats. Real<L> takes the place of float, and select that of if.

#include "fogbench/domains/binning.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace {

using namespace fogbench;  // NOLINT(google-build-using-namespace)

struct DockingLanes {
  float fog;

  template <class L>
  struct State {
    Real<L> distance;
    Real<L> speed;
  };

  static Facts facts() {
    return {.discount = 0.95,
            .horizon = 40,
            .action_count = 3,
            .rewards = RewardRange{-20, 100},
            .action_names = {"astern", "coast", "ahead"}};
  }

  template <class L>
  static State<L> initial(Draws<L>& draw) {
    return {draw.uniform(4, 8), draw.uniform(0, 0.5F)};
  }

  template <class L>
  Outcome<L, Real<L>> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    state.speed = state.speed + draw.normal(0.25F * to_real(action - 1), 0.05F);
    state.distance = state.distance - state.speed;
    const Mask<L> arrived = state.distance <= 0.0F;
    return {draw.normal(state.distance, deviation(state)),
            select(arrived, select(state.speed < 0.4F, 100.0F, -20.0F), -1.0F), arrived};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Real<L> reading) const {
    return normal_log_density<Real<L>>(reading - state.distance, deviation(state));
  }

  template <class L>
  Real<L> deviation(const State<L>& state) const {
    return 0.1F + (fog * abs(state.distance));
  }
};

const Registered<DomainEntry> kDockingLanes(with_binning({
    .about = {.name = "docking-lanes",
              .summary = "The docking domain, in SIMD lanes",
              .options = {real_option("fog", 0.2, 0, 10,
                                      "A reading's noise per unit of distance")}},
    .make =
        [](Options& options, Stream /*layout*/) {
          return make_model(DockingLanes{static_cast<float>(options.get<double>("fog"))});
        },
}));

}  // namespace
