#include <gtest/gtest.h>

#include "domains/driver.hpp"
#include "fogbench/domains/advisable.hpp"
#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench {
namespace {

constexpr Cell kTag = 4;
constexpr Cell kTogether = 29;

constexpr Cell tag_cell(Cell x, Cell y) {
  return y < 2 ? (10 * y) + x : 20 + (3 * (y - 2)) + (x - 5);
}

TEST(Tag, PaysAndObservesAsPublished) {
  Driver tag("tag");
  const Driver::Step caught = tag.step({tag_cell(3, 1), tag_cell(3, 1)}, kTag);
  EXPECT_EQ(caught.reward, 10);
  EXPECT_EQ(caught.terminal, 1);
  const Driver::Step missed = tag.step({tag_cell(3, 1), tag_cell(7, 4)}, kTag);
  EXPECT_EQ(missed.reward, -10);
  EXPECT_EQ(missed.observation, tag_cell(3, 1));
  EXPECT_EQ(tag.step({tag_cell(3, 1), tag_cell(7, 4)}, kNorth).observation, tag_cell(3, 1));
  EXPECT_EQ(tag.step({tag_cell(5, 1), tag_cell(0, 0)}, kNorth).observation, tag_cell(5, 2));
  EXPECT_EQ(tag.step({tag_cell(5, 1), tag_cell(0, 0)}, kWest).reward, -1);
}

TEST(Tag, TheOpponentFleesFromWhereTheRobotWas) {
  Driver tag("tag");
  const auto chance = [&](Cell robot, Cell action, Cell from, Cell to) {
    return tag.frequency({robot, from}, action,
                         [&](const auto& step) { return step.state[1] == to; });
  };
  // Level in x: that axis's 0.4 is split, although the robot then steps east.
  EXPECT_NEAR(chance(tag_cell(6, 1), kEast, tag_cell(6, 3), tag_cell(5, 3)), 0.2, 0.03);
  EXPECT_NEAR(chance(tag_cell(6, 1), kEast, tag_cell(6, 3), tag_cell(7, 3)), 0.2, 0.03);
  EXPECT_NEAR(chance(tag_cell(6, 1), kEast, tag_cell(6, 3), tag_cell(6, 4)), 0.4, 0.03);
  EXPECT_NEAR(chance(tag_cell(6, 1), kTag, tag_cell(6, 3), tag_cell(6, 3)), 0.2, 0.03);
  EXPECT_EQ(chance(tag_cell(3, 1), kWest, tag_cell(0, 0), tag_cell(0, 0)), 1);
  EXPECT_NEAR(tag.frequency({tag_cell(1, 0), tag_cell(0, 0)}, kWest,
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

TEST(Tag, InAsmarsVariantsTheOpponentFleesByAnyOpenWay) {
  for (const char* text : {"tag:variant=tag-ak22", "tag:variant=tag-ak25"}) {
    Driver tag(text);
    const auto chance = [&](Cell robot, Cell from, Cell to) {
      return tag.frequency({robot, from}, kEast,
                           [&](const auto& step) { return step.state[1] == to; });
    };
    EXPECT_NEAR(chance(tag_cell(6, 1), tag_cell(6, 3), tag_cell(5, 3)), 0.8 / 3, 0.03);
    EXPECT_NEAR(chance(tag_cell(6, 1), tag_cell(6, 3), tag_cell(6, 3)), 0.2, 0.03);
    EXPECT_NEAR(chance(tag_cell(1, 0), tag_cell(3, 1), tag_cell(4, 1)), 0.8, 0.03);
    EXPECT_EQ(chance(tag_cell(3, 1), tag_cell(0, 0), tag_cell(0, 0)), 1);
    EXPECT_EQ(tag.model().tabulation().table().states, 842);
    EXPECT_NEAR(tag.model().tabulation().at_start(TabularBound::kMdp), -1.3745, 1e-4);
  }
}

TEST(Tag, TheVariantOf2025ShowsTheRobotsCellAndObservesOnlyMeetings) {
  Driver tag("tag:variant=tag-ak25,start=apart");
  EXPECT_EQ(tag.info().visible_width, 1);
  EXPECT_EQ(tag.step({tag_cell(3, 1), tag_cell(7, 4)}, kWest).observation, 0);
  EXPECT_EQ(tag.likelihood({tag_cell(3, 1), tag_cell(3, 1)}, kWest, 1), 1);
  const Tabular& table = tag.model().tabulation().dynamics();
  for (int pair = 0; pair < 841; ++pair) {
    EXPECT_NEAR(table.start[pair], pair / 29 == pair % 29 ? 0 : 1.0 / (29 * 28), 1e-12);
  }
}

TEST(Tag, TheRuleOfThumbCallsTheRobotToAWallThatOnlyTheOpponentIsNear) {
  const Driver tag("tag");
  const auto& rule = dynamic_cast<const Advisable&>(tag.model());
  EXPECT_EQ(rule.hint(Row{tag_cell(5, 0), tag_cell(1, 1)}), kWest);
  EXPECT_EQ(rule.hint(Row{tag_cell(0, 0), tag_cell(8, 0)}), kEast);
  EXPECT_EQ(rule.hint(Row{tag_cell(6, 2), tag_cell(6, 3)}), kNorth);
  EXPECT_EQ(rule.hint(Row{tag_cell(0, 0), tag_cell(1, 1)}), std::nullopt);
  EXPECT_EQ(rule.hint(Row{tag_cell(0, 0), tag_cell(6, 2)}), std::nullopt);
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
  EXPECT_EQ(after("preferred", {{{kWest}, {tag_cell(1, 0)}}}), (1U << kNorth) | (1U << kWest));
  EXPECT_EQ(after("preferred", {{{kWest}, {tag_cell(1, 0)}}, {{kWest}, {kTogether}}}), 1U << kTag);
  EXPECT_EQ(after("preferred", {{{kWest}, {tag_cell(3, 0)}}, {{kWest}, {kTogether}}}),
            (1U << kNorth) | (1U << kWest));
  EXPECT_EQ(after("eager", {{{kWest}, {tag_cell(3, 0)}}, {{kWest}, {kTogether}}}), 1U << kTag);
}

}  // namespace
}  // namespace fogbench
