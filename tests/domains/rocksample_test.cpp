#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "domains/driver.hpp"
#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {
namespace {

enum : Cell { kSample = 4, kCheck };
enum : Cell { kNothing, kGood, kBad };

Row rover_at(Cell x, Cell y, Cell good_rocks = ~0U) { return {x, y, good_rocks << kCheck, 0}; }

TEST(RockSample, StandardLayoutsHaveTheirDerivedValues) {
  for (const auto& [size, east, mdp] :
       {std::tuple{7, 7.351, 28.505}, {11, 5.987, 31.758}, {15, 4.877, 32.088}}) {
    Driver field("rocksample:size=" + std::to_string(size));
    EXPECT_NEAR(field.mean_return("east", 3), east, 1e-3);
    EXPECT_NEAR(field.value("east", field.start()), east, 1e-3);
    const Cell worlds = 1U << (field.info().actions.count - kCheck);
    double sum = 0;
    for (Cell good = 0; good < worlds; ++good)
      sum += field.value("mdp", rover_at(0, size / 2, good));
    EXPECT_NEAR(sum / worlds, mdp, 2e-3);
  }
}

TEST(RockSample, AsmarsInstancesHaveTheirKnownSizesAndValues) {
  for (const auto& [variant, states, mdp] :
       {std::tuple{"rs-ak20", 14337, 28.5048}, {"rs-ak10", 1025, 16.7545}}) {
    const Driver field(std::string("rocksample:variant=") + variant);
    const Tabulation& tabulation = field.model().tabulation();
    EXPECT_EQ(tabulation.dynamics().states, states);
    EXPECT_NEAR(tabulation.at_start(TabularBound::kMdp), mdp, 1e-4);
    for (int state = 0; state < states - 1; state += 7) {
      EXPECT_NEAR(field.value("mdp", tabulation.rows().columns().row(state)),
                  tabulation.values(TabularBound::kQmdp).best(state), 1e-3);
    }
  }
}

TEST(RockSample, PaidChecksCostOneAndFadeByHalfInTenCells) {
  Driver field("rocksample:variant=rs-ak10");
  EXPECT_EQ(field.start()[0], 2);
  EXPECT_EQ(field.start()[1], 3);
  EXPECT_EQ(field.step(rover_at(2, 3), kCheck).reward, -1);
  EXPECT_EQ(field.step(rover_at(2, 3), kNorth).reward, 0);
  EXPECT_NEAR(field.likelihood(rover_at(3, 4), kCheck, kGood), (1 + std::sqrt(0.5)) / 2, 1e-6);
}

TEST(RockSample, TheSensorFollowsEachVariantsLaw) {
  Driver field("rocksample");
  EXPECT_NEAR(field.likelihood(rover_at(0, 3), kCheck, kGood), 0.941267, 1e-6);
  EXPECT_NEAR(field.likelihood(rover_at(0, 3, 0), kCheck, kGood), 1 - 0.941267, 1e-6);
  EXPECT_EQ(field.likelihood(rover_at(2, 0), kCheck, kBad), 0);
  EXPECT_EQ(field.likelihood(rover_at(2, 0), kNorth, kGood), 0);
  const Driver old("rocksample:variant=RS-J21,layout=3:4");
  EXPECT_NEAR(old.likelihood(rover_at(0, 0), kCheck, kGood), (1 + std::exp(-0.5)) / 2, 1e-6);
}

TEST(RockSample, VariantsPriceBlundersAsPublished) {
  for (const auto& [variant, blunder, ends, again] : {std::tuple{"rs-d", -100, 0, -10},
                                                      {"rs-s", -100, 0, -100},
                                                      {"rs-a", -100, 1, -10},
                                                      {"rs-j21", 0, 0, -10},
                                                      {"rs-j", 0, 0, -10},
                                                      {"rs-ak20", 0, 0, -10},
                                                      {"rs-ak10", 0, 0, -10}}) {
    SCOPED_TRACE(variant);
    Driver field(std::string("rocksample:size=7,layout=2:0,variant=") + variant);
    for (const Cell action : std::array<Cell, 3>{kWest, kSouth, kSample}) {
      const Driver::Step step = field.step(rover_at(0, 0), action);
      EXPECT_EQ(step.reward, blunder);
      EXPECT_EQ(step.terminal, ends);
      EXPECT_EQ(step.state, rover_at(0, 0));
    }
    const Driver::Step sampled = field.step(rover_at(2, 0), kSample);
    EXPECT_EQ(sampled.reward, 10);
    EXPECT_EQ(field.step(sampled.state, kSample).reward, again);
    EXPECT_EQ(field.step(rover_at(2, 0, 0), kSample).reward, -10);
    EXPECT_EQ(field.step(rover_at(6, 2), kEast).reward, 10);
    EXPECT_EQ(field.step(rover_at(6, 2), kEast).terminal, 1);
  }
}

// The published rule, with plain counters.
struct Notebook {
  struct Rock {
    int x, y;
    int lead = 0, readings = 0;
    bool certain = false, sampled = false;
  };
  std::vector<Rock> rocks = {{2, 0}, {0, 1}, {3, 1}, {6, 3}, {2, 4}, {3, 4}, {5, 5}, {1, 6}};

  void note(int x, int y, Cell action, Cell seen) {
    for (Cell index = 0; index < rocks.size(); ++index) {
      Rock& rock = rocks[index];
      const bool here = rock.x == x && rock.y == y;
      rock.sampled = rock.sampled || (here && action == kSample);
      if (action != kCheck + index) continue;
      rock.lead = std::clamp(rock.lead + (seen == kGood ? 1 : -1), -8, 7);
      ++rock.readings;
      rock.certain = rock.certain || here;
    }
  }

  [[nodiscard]] Cell preferred(int x, int y) const {
    Cell set = 0;
    bool hope = false;
    for (Cell index = 0; index < rocks.size(); ++index) {
      const Rock& rock = rocks[index];
      if (rock.sampled) continue;
      if (rock.x == x && rock.y == y && rock.lead > 0) return 1U << kSample;
      if (rock.readings < 5 && std::abs(rock.lead) < 2 && !rock.certain)
        set |= 1U << (kCheck + index);
      if (rock.lead < 0) continue;
      hope = true;
      set |= (Cell{rock.y > y} << kNorth) | (Cell{rock.x > x} << kEast) |
             (Cell{rock.y < y} << kSouth) | (Cell{rock.x < x} << kWest);
    }
    return hope ? set : 1U << kEast;
  }
};

TEST(RockSample, PreferredActionsFollowThePublishedRule) {
  const auto model = Domain("rocksample").model();
  for (std::uint64_t episode = 0; episode < 100; ++episode) {
    World world(*model, Stream(episode));
    Notebook notebook;
    Row action(1);
    Row set(1);
    while (!world.ended() && world.steps() < 200) {
      const Known known{repeated(world.visible()), repeated(world.history())};
      const Cell expected = notebook.preferred(world.state()[0], world.state()[1]);
      model->action_sets(expected != 0 ? model->policy("preferred") : kLegalPolicy, known,
                         single(set), 1);
      ASSERT_TRUE(expected == 0 || set[0] == expected) << episode << ", " << world.steps();
      model->act(episode % 2, known, single(action), 1,
                 {Stream(episode).child(world.steps()).child(9)});
      world.step(action);
      ASSERT_GE(world.rewards()[0], -10);
      notebook.note(world.state()[0], world.state()[1], action[0], world.evidence().observation[0]);
    }
  }
}

TEST(RockSample, RandomLayoutsFollowTheEpisodeUnlessSeeded) {
  const auto sensor = [](const char* text, std::uint64_t episode) {
    float logarithm = 0;
    Domain(text)
        .model(1, episode)
        ->log_likelihood(repeated(rover_at(0, 0)), repeated(Row{kCheck}), repeated(Row{kGood}),
                         &logarithm, 1);
    return logarithm;
  };
  EXPECT_EQ(sensor("rocksample:size=20", 3), sensor("rocksample:size=20", 3));
  EXPECT_NE(sensor("rocksample:size=20", 3), sensor("rocksample:size=20", 4));
  EXPECT_EQ(sensor("rocksample:size=20,layout_seed=5", 3),
            sensor("rocksample:size=20,layout_seed=5", 4));
}

TEST(RockSample, RefusesBadOptionsWithTheCause) {
  for (const auto& [options, cause] : {std::pair{"size=2,rocks=5", "do not fit"},
                                       {"layout=1:1/1:1", "1:1"},
                                       {"layout=1:7", "from 0 to 6"},
                                       {"layout=1:1,rocks=2", "lists 1"},
                                       {"size=9,layout=standard", "standard layout"},
                                       {"rocks=60", "from 0 to 59"},
                                       {"size=7.5", "integer"},
                                       {"size=7,size=8", "twice"},
                                       {"variant=x", "rs-d, rs-s"},
                                       {"sise=7", "size, rocks"}}) {
    const std::string text = std::string("rocksample:") + options;
    EXPECT_THAT([&] { Domain(text).model(); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace fogbench
