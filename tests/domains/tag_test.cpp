#include <gtest/gtest.h>

#include "domains/driver.hpp"

namespace fogbench {
namespace {

enum : Cell { kNorth, kEast, kSouth, kWest, kTag };
constexpr Cell kTogether = 29;

constexpr Cell cell(Cell x, Cell y) { return y < 2 ? (10 * y) + x : 20 + (3 * (y - 2)) + (x - 5); }

TEST(Tag, PaysAndObservesAsPublished) {
  Driver tag("tag");
  const Driver::Step caught = tag.step({cell(3, 1), cell(3, 1)}, kTag);
  EXPECT_EQ(caught.reward, 10);
  EXPECT_EQ(caught.terminal, 1);
  const Driver::Step missed = tag.step({cell(3, 1), cell(7, 4)}, kTag);
  EXPECT_EQ(missed.reward, -10);
  EXPECT_EQ(missed.observation, cell(3, 1));
  EXPECT_EQ(tag.step({cell(3, 1), cell(7, 4)}, kNorth).observation, cell(3, 1));
  EXPECT_EQ(tag.step({cell(5, 1), cell(0, 0)}, kNorth).observation, cell(5, 2));
  EXPECT_EQ(tag.step({cell(5, 1), cell(0, 0)}, kWest).reward, -1);
}

TEST(Tag, TheOpponentFleesFromWhereTheRobotWas) {
  Driver tag("tag");
  const auto chance = [&](Cell robot, Cell action, Cell from, Cell to) {
    return tag.frequency({robot, from}, action,
                         [&](const auto& step) { return step.state[1] == to; });
  };
  // Level in x: that axis's 0.4 is split, although the robot then steps east.
  EXPECT_NEAR(chance(cell(6, 1), kEast, cell(6, 3), cell(5, 3)), 0.2, 0.03);
  EXPECT_NEAR(chance(cell(6, 1), kEast, cell(6, 3), cell(7, 3)), 0.2, 0.03);
  EXPECT_NEAR(chance(cell(6, 1), kEast, cell(6, 3), cell(6, 4)), 0.4, 0.03);
  EXPECT_NEAR(chance(cell(6, 1), kTag, cell(6, 3), cell(6, 3)), 0.2, 0.03);
  EXPECT_EQ(chance(cell(3, 1), kWest, cell(0, 0), cell(0, 0)), 1);
  EXPECT_NEAR(tag.frequency({cell(1, 0), cell(0, 0)}, kWest,
                            [](const auto& step) { return step.observation == kTogether; }),
              0.8, 0.03);
}

TEST(Tag, TheMeanMdpValueIsAsDerivedAndUnderTheDistanceBound) {
  const Driver tag("tag");
  double sum = 0;
  for (Cell pair = 0; pair < 841; ++pair) {
    const Row state = {pair / 29, pair % 29};
    sum += tag.value("mdp", state);
    EXPECT_LE(tag.value("mdp", state), tag.value("distance", state) + 1e-3);
  }
  EXPECT_NEAR(sum / 841, 2.154, 1e-3);
}

TEST(Tag, PreferredActionsTagOnlyInACornerAndNeverTurnBack) {
  const Driver tag("tag");
  const auto after = [&](const std::string& policy, const std::vector<std::pair<Row, Row>>& steps) {
    Row history(tag.info().history_width);
    for (const auto& [action, seen] : steps) {
      tag.model().remember(single(history), {}, repeated(action), repeated(seen), 1);
    }
    Row set(1);
    tag.model().action_sets(tag.model().policy(policy), {{}, single(history)}, single(set), 1);
    return set[0];
  };
  EXPECT_EQ(after("preferred", {}), 0b01111);
  EXPECT_EQ(after("preferred", {{{kWest}, {cell(1, 0)}}}), (1U << kNorth) | (1U << kWest));
  EXPECT_EQ(after("preferred", {{{kWest}, {cell(1, 0)}}, {{kWest}, {kTogether}}}), 1U << kTag);
  EXPECT_EQ(after("preferred", {{{kWest}, {cell(3, 0)}}, {{kWest}, {kTogether}}}),
            (1U << kNorth) | (1U << kWest));
  EXPECT_EQ(after("eager", {{{kWest}, {cell(3, 0)}}, {{kWest}, {kTogether}}}), 1U << kTag);
}

}  // namespace
}  // namespace fogbench
