#include "fogbench/bench/scale/scalability_law.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace fogbench {
namespace {

TEST(ScalabilityLaw, RecoversKnownTerms) {
  std::vector<SpeedupAt> points;
  for (int p = 1; p <= 128; p *= 2) {
    points.push_back({p, 0.9 * p / (1 + (0.04 * (p - 1)) + (0.0006 * p * (p - 1)))});
  }
  const ScalabilityLaw law = fit_scalability_law(points).value();
  EXPECT_NEAR(law.contention, 0.04, 1e-9);
  EXPECT_NEAR(law.coherence, 0.0006, 1e-9);
  EXPECT_NEAR(law.peak_threads().value(), 40, 1e-4);
  EXPECT_GT(law.speedup(40), std::max(law.speedup(39), law.speedup(41)));
}

TEST(ScalabilityLaw, TwoCoresGiveOnlyAmdahlsSerialFraction) {
  // A quarter serial: two threads take 1/4 + 3/8 of the time.
  const ScalabilityLaw law = fit_scalability_law(std::vector<SpeedupAt>{{1, 1}, {2, 1.6}}).value();
  EXPECT_TRUE(law.is_amdahl);
  EXPECT_NEAR(law.contention, 0.25, 1e-12);
  EXPECT_FALSE(law.peak_threads());
  EXPECT_FALSE(fit_scalability_law(std::vector<SpeedupAt>{{1, 1}}));
}

TEST(ScalabilityLaw, HasNoNegativeTerm) {
  const auto superlinear =
      fit_scalability_law(std::vector<SpeedupAt>{{1, 1}, {2, 2.1}, {4, 4.4}, {8, 9}}).value();
  EXPECT_EQ(superlinear.speedup(8), 8);
  const auto recovering =
      fit_scalability_law(std::vector<SpeedupAt>{{1, 1}, {2, 1.5}, {4, 2.6}, {8, 5}}).value();
  EXPECT_GT(recovering.contention, 0);
  EXPECT_EQ(recovering.coherence, 0);
}

}  // namespace
}  // namespace fogbench
