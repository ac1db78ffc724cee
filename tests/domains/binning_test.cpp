#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "domains/real_steps.hpp"

namespace fogbench {
namespace {

TEST(Binning, ReadingsShareANameExactlyWhenTheyShareABin) {
  const auto plain = Domain("lightdark").model();
  const auto binned = Domain("lightdark:observation_bin=0.5").model();
  std::map<float, Cell> name_of_bin;
  std::set<Cell> names;
  for (Cell key = 0; key < 1000; ++key) {
    const Row seen = RealStep(*binned, {0}, {2}, key).observed;
    const Row reading = RealStep(*plain, {0}, {2}, key).observed;
    ASSERT_EQ(seen[1], reading[0]);
    ASSERT_EQ(log_likelihood_of(*binned, {1}, {2}, seen),
              log_likelihood_of(*plain, {1}, {2}, reading));
    const float bin = std::floor(reals_of(reading)[0] * 2);
    ASSERT_EQ(name_of_bin.emplace(bin, seen[0]).first->second, seen[0]);
    names.insert(seen[0]);
  }
  EXPECT_EQ(names.size(), name_of_bin.size());
}

TEST(Binning, HeadingsAreTheMiddlesOfEqualSectors) {
  const auto model = Domain("vdptag:action_bins=25").model();
  ASSERT_EQ(model->info().actions.count, 50);
  for (Cell action = 0; action < 50; ++action) {
    const RealStep step(*model, {0, 0, 3, 3}, {action});
    const double heading = ((action % 25) + 0.5) * 2 * std::numbers::pi / 25;
    EXPECT_NEAR(step.state[0], 0.5 * std::cos(heading), 1e-5);
    EXPECT_NEAR(step.state[1], 0.5 * std::sin(heading), 1e-5);
    EXPECT_EQ(step.reward, action < 25 ? -1 : -6);
  }
}

}  // namespace
}  // namespace fogbench
