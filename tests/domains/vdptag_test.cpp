#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "domains/real_steps.hpp"

namespace fogbench {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

// A state is the agent's x and y, then the target's.
class VdpTag : public testing::Test {
 protected:
  static Row heading(float angle, bool looking = false) {
    return cells_of({angle, looking ? 1.0F : 0.0F});
  }
  [[nodiscard]] Reals walk(float x, float y, float angle) const {
    const Reals state = RealStep(*model, {x, y, 3, 3}, heading(angle)).state;
    return {state[0], state[1]};
  }
  static auto is_at(float x, float y) {
    return testing::Pointwise(testing::FloatNear(1e-3F), Reals{x, y});
  }

  std::shared_ptr<const Model> model = Domain("vdptag").model();
};

TEST_F(VdpTag, TheTargetFollowsTheFlowWithNoise) {
  constexpr int kDraws = 10'000;
  double x = 0;
  double y = 0;
  double squares = 0;
  for (Cell key = 0; key < kDraws; ++key) {
    const Reals state = RealStep(*model, {0, 0, 1, 1}, heading(0), key).state;
    x += state[2] / kDraws;
    y += state[3] / kDraws;
    squares += std::pow(state[2] - 0.498743, 2) / kDraws;
  }
  EXPECT_NEAR(x, 0.498743, 0.002);
  EXPECT_NEAR(y, 1.195529, 0.002);
  EXPECT_NEAR(std::sqrt(squares), 0.05, 0.002);
}

TEST_F(VdpTag, BarriersStopTheAgentBetweenTheirEnds) {
  EXPECT_THAT(walk(1, 0.2F, -kPi / 2), is_at(1, 0));
  EXPECT_THAT(walk(-0.1F, -2, kPi / 4), is_at(0, -1.9F));
  EXPECT_THAT(walk(0.1F, 0.2F, -kPi / 2), is_at(0.1F, -0.3F));
  EXPECT_THAT(walk(3.1F, 0.2F, -kPi / 2), is_at(3.1F, -0.3F));
  EXPECT_THAT(walk(0, 0, 0), is_at(0.5F, 0));
  model = Domain("vdptag:variant=open").model();
  EXPECT_THAT(walk(1, 0.2F, -kPi / 2), is_at(1, -0.3F));
}

TEST_F(VdpTag, PushingAtABarrierNeverGetsThrough) {
  Reals at = {1, 0.3F};
  for (int push = 0; push < 100; ++push) {
    at = walk(at[0], at[1], -0.3F - (0.025F * static_cast<float>(push)));
    ASSERT_GT(at[1], 0) << push;
  }
  EXPECT_THAT(walk(at[0], at[1], kPi / 2), is_at(at[0], 0.5F));
}

TEST_F(VdpTag, ATagPaysAndLookingCosts) {
  int tags = 0;
  for (Cell key = 0; key < 1000; ++key) {
    const bool looking = key % 2 == 1;
    const RealStep step(*model, {0.498743F, 0.695529F, 1, 1}, heading(kPi / 2, looking), key);
    ASSERT_EQ(step.reward, (step.ended != 0 ? 100 : -1) - (looking ? 5 : 0));
    tags += static_cast<int>(step.ended);
  }
  EXPECT_NEAR(tags, 1000 * (1 - std::exp(-2)), 35);  // Within two deviations, in the plane.
}

TEST_F(VdpTag, OnlyTheTargetsBeamReadsItsDistance) {
  const double blurred = -std::log(5 * std::sqrt(2 * kPi));
  for (int beam = 0; beam < 8; ++beam) {
    for (const float within : {0.1F, 0.9F}) {
      const float bearing = (static_cast<float>(beam) + within) * kPi / 4;
      const Reals state = {1, -1, 1 + (2 * std::cos(bearing)), -1 + (2 * std::sin(bearing))};
      Reals readings(8, 1);
      readings[beam] = 2.1F;
      EXPECT_NEAR(log_likelihood_of(*model, state, heading(0, true), cells_of(readings)),
                  (8 * blurred) + std::log(50) - 0.5, 1e-3);
      EXPECT_NEAR(log_likelihood_of(*model, state, heading(0), cells_of(readings)),
                  (8 * blurred) - 0.0002, 1e-4);
    }
  }
}

}  // namespace
}  // namespace fogbench
