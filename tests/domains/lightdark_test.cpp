#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "domains/real_steps.hpp"

namespace fogbench {
namespace {

std::shared_ptr<const Model> light_dark(const std::string& variant) {
  return Domain("lightdark:variant=" + variant).model();
}

float mdp_value(const Model& model, float position) {
  float value = 0;
  model.state_values(model.bound("mdp"), repeated(cells_of({position})), &value, 1);
  return value;
}

TEST(LightDark, StoppingPaysOnlyWithinOneOfTheOrigin) {
  const auto model = light_dark("ld-5");
  EXPECT_EQ(RealStep(*model, {-0.99F}, {1}).reward, 10);
  EXPECT_EQ(RealStep(*model, {1}, {1}).reward, -10);
  EXPECT_EQ(RealStep(*model, {1}, {1}).ended, 1);
  EXPECT_EQ(RealStep(*light_dark("ld-10"), {0.5}, {1}).reward, 100);
  EXPECT_EQ(RealStep(*light_dark("ld-int"), {0}, {2}).reward, 100);
  EXPECT_EQ(RealStep(*light_dark("ld-int"), {-1}, {2}).reward, -100);
}

TEST(LightDark, MovesAreExactUpToTheWalls) {
  const RealStep free(*light_dark("ld-5"), {200.25}, {2});
  EXPECT_EQ(free.state, Reals{201.25});
  EXPECT_EQ(free.reward, 0);
  EXPECT_EQ(free.ended, 0);
  EXPECT_EQ(RealStep(*light_dark("ld-10"), {-99.5}, {0}).state, Reals{-100});
  const RealStep clamped(*light_dark("ld-int"), {55}, {4});
  EXPECT_EQ(clamped.state, Reals{60});
  EXPECT_EQ(clamped.reward, -1);
}

TEST(LightDark, ReadingsBlurAwayFromTheLight) {
  const auto expect_deviation = [](const std::string& variant, float position, double deviation) {
    const auto reading = cells_of({position + static_cast<float>(deviation)});
    EXPECT_NEAR(log_likelihood_of(*light_dark(variant), {position}, {0}, reading),
                -0.5 - std::log(deviation * std::sqrt(2 * std::numbers::pi)), 0.01)
        << variant << " at " << position;
  };
  expect_deviation("ld-5", 5, 0.01);
  expect_deviation("ld-5", 1, 2.838427);
  expect_deviation("ld-10", 13, 3.0001);
  expect_deviation("ld-int", 10, 0.0001);
  expect_deviation("ld-int", -20, 30.0001);
}

TEST(LightDark, TheMdpValueIsThePrizeAfterTheShortestWalk) {
  EXPECT_FLOAT_EQ(mdp_value(*light_dark("ld-5"), 0.9F), 10);
  EXPECT_FLOAT_EQ(mdp_value(*light_dark("ld-5"), -3.5F), 7.29F);
  EXPECT_FLOAT_EQ(mdp_value(*light_dark("ld-10"), 2), 81);

  const auto whole = light_dark("ld-int");
  const auto after = [](int moves) { return (120 * std::pow(0.95, moves)) - 20; };
  EXPECT_NEAR(mdp_value(*whole, 10), after(1), 1e-4);
  EXPECT_NEAR(mdp_value(*whole, -28), after(5), 1e-4);  // Three long moves, and two back.
  EXPECT_NEAR(mdp_value(*whole, 55), after(7), 1e-4);   // Into the wall, then six long moves.
}

}  // namespace
}  // namespace fogbench
