// Relational facts and hunches, and Blocks World.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "domains/driver.hpp"
#include "fogbench/domains/relations.hpp"
#include "fogbench/solvers/crowd.hpp"

namespace fogbench {
namespace {

using testing::ElementsAre;

template <class Named>
std::size_t index_of(const std::vector<Named>& all, std::string_view name) {
  return std::ranges::find(all, name, &Named::name) - all.begin();
}

std::vector<int> facts_of(const Model& model, std::string_view name, RowView state) {
  const Vocabulary& vocabulary = model.relations()->vocabulary();
  const std::size_t predicate = index_of(vocabulary.predicates, name);
  Row values(vocabulary.tuples(vocabulary.predicates.at(predicate).arguments));
  model.relations()->facts(predicate, repeated(state), repeated(Row(model.info().history_width)),
                           single(values), 1);
  return {values.begin(), values.end()};
}

TEST(Relations, OfRockSampleAreFromTheRover) {
  Driver driver("rocksample:size=5,layout=1:4/3:0");
  const Row start = driver.start();  // At 0:2.
  EXPECT_THAT(facts_of(driver.model(), "delta_x", start), ElementsAre(1, 3));
  EXPECT_THAT(facts_of(driver.model(), "delta_y", start), ElementsAre(2, -2));
  EXPECT_THAT(facts_of(driver.model(), "dist", start), ElementsAre(3, 5));
  EXPECT_THAT(facts_of(driver.model(), "exit_dist", start), ElementsAre(5));
}

TEST(Relations, OfPocManGoRoundWalls) {
  Driver driver("pocman");
  // Counted on the drawing: from 8:6 round the nearer side of the ghosts' house, and in at its top.
  EXPECT_THAT(facts_of(driver.model(), "ghost_dist", driver.start()), ElementsAre(14, 13, 13, 12));
  EXPECT_THAT(facts_of(driver.model(), "wall", driver.start()), ElementsAre(1, 0, 1, 0));
  EXPECT_THAT(facts_of(driver.model(), "edible", driver.start()), testing::Each(0));
}

class HunchesOf : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Domains, HunchesOf,
                         testing::Values("rocksample:size=6,rocks=12",
                                         "rocksample:size=40,rocks=45",
                                         "rocksample:variant=rs-ak20", "pocman"));

TEST_P(HunchesOf, KnownFactsAreTheFactsAsSets) {
  const auto model = Domain(GetParam()).model();
  const Hunches& hunches = *model->relations()->hunches();
  const Vocabulary& vocabulary = model->relations()->vocabulary();
  const Verb& subject = vocabulary.verbs[hunches.subject()];
  Crowd crowd(*model, 21);
  const Buffer blank(hunches.width(), crowd.count);
  Buffer sets(model->info().actions.set_width(), crowd.count);
  for (int step = 0; step < 40; ++step) {
    crowd.act(model->policy("preferred"), 0, crowd.count, Stream(step));
    crowd.step(0, crowd.count, Stream(step));
    crowd.restart_ended(Stream(step));
    for (std::size_t index = 0; index < vocabulary.predicates.size() && step % 8 == 7; ++index) {
      const Predicate& predicate = vocabulary.predicates[index];
      if (predicate.hidden ||
          (!predicate.arguments.empty() && predicate.arguments != subject.arguments))
        continue;
      Buffer values(vocabulary.tuples(predicate.arguments), crowd.count);
      model->relations()->facts(index, crowd.states.view(), crowd.histories.view(), values.view(),
                                crowd.count);
      for (const int mark : predicate.numeric() ? predicate.marks : std::vector{1}) {
        hunches.at_least(index, mark, crowd.known(), blank.view(), sets.view(), crowd.count);
        for (std::size_t entry = 0; entry < crowd.count * values.view().width; ++entry) {
          const auto [object, lane] = std::pair(entry / crowd.count, entry % crowd.count);
          ASSERT_EQ(has_action(sets.view(), lane, *subject.first_action + object),
                    static_cast<int>(values.view().at(object, lane)) >= mark)
              << predicate.name << " >= " << mark;
        }
      }
    }
  }
}

TEST(RockHunches, FollowBayesRule) {
  // From 20 cells away the sensor is right 3 times in 4: 50%, 75%, 90%, and back to 75%.
  Driver driver("rocksample:size=21,layout=20:10/0:10");
  const Hunches& hunches = *driver.model().relations()->hunches();
  const Row rover = {0, 10};
  Row hunch(hunches.width());
  hunches.start(driver.starts(4096).view(), 4096, hunch);
  const auto percent = [&](int rock) {
    int least = 100;
    for (Cell set = 0; least > 0; --least) {
      hunches.at_least(0, least, {repeated(rover), {}}, repeated(hunch), {&set, 1, 1}, 1);
      if (((set >> (5 + rock)) & 1U) != 0) break;
    }
    return least;
  };
  const auto take = [&](Cell action, Cell seen) {
    hunches.update(single(hunch), repeated(rover), {&action, 1, 1}, {&seen, 1, 1}, 1);
  };
  for (const auto& [seen, expected] : {std::pair(1, 75), std::pair(1, 90), std::pair(2, 75)}) {
    take(5, seen);
    EXPECT_NEAR(percent(0), expected, 2);
  }
  EXPECT_NEAR(percent(1), 50, 2);
  take(6, 1);
  EXPECT_EQ(percent(1), 100);
  take(4, 0);
  EXPECT_EQ(percent(1), 0);

  Row sets = {0b1100000, 0b0100000, 0};
  hunches.keep_nearest(repeated(rover), {sets.data(), 3, 1}, 3);
  EXPECT_THAT(sets, ElementsAre(0b1000000, 0b0100000, 0));
}

TEST(BlocksWorld, StartsAreUniformOverTheUnsolvedStates) {
  // Four blocks have 73 states, of which 24 are one tower.
  Driver driver("blocks-world:blocks=4");
  constexpr std::size_t kEach = 400;
  const Buffer starts = driver.starts(49 * kEach);
  std::map<Cell, int> counts;
  for (std::size_t lane = 0; lane < 49 * kEach; ++lane) ++counts[starts.view().at(0, lane)];
  EXPECT_EQ(counts.size(), 49);
  for (const auto& [state, count] : counts) EXPECT_NEAR(count, kEach, 80);
}

TEST(BlocksWorld, TheShortestPlanEarnsZero) {
  for (const std::string goal : {"stack", "unstack", "on-ab"}) {
    Driver driver("blocks-world:blocks=4,goal=" + goal);
    for (int trial = 0; trial < 20; ++trial) {
      std::set<Row> frontier = {driver.start()};
      std::optional<float> total;
      for (float earned = 0; !total; --earned) {
        for (const Row& state : std::exchange(frontier, {})) {
          for (Cell action = 0; action < 20; ++action) {
            const Driver::Step step = driver.step(state, action);
            frontier.insert(step.state);
            if (step.terminal != 0) total = earned + step.reward;
          }
        }
      }
      EXPECT_EQ(total, 0) << goal;
    }
  }
}

}  // namespace
}  // namespace fogbench
