#include <gtest/gtest.h>

#include <set>

#include "domains/driver.hpp"
#include "fogbench/domains/chase.hpp"
#include "fogbench/domains/lasertag/beam.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::chase {
namespace {

constexpr Cell kTogether = 0x7000'0000;

Cell cell(int x, int y) { return x + (16 * y); }
Cell reading(Cell observation, int beam) { return (observation >> (28 - (4 * beam))) & 15; }

TEST(LaserTag, ABeamOfRangeThreeHasTheDerivedLaw) {
  const Beam beam({1, 0}, 11);
  const std::array chances = {0.4237, 0.2654, 0.3108, 0.0};
  Driver driver("lasertag:obstacles=0");
  for (Cell value = 0; value < chances.size(); ++value) {
    EXPECT_NEAR(std::exp(beam.log_chance<Scalar>(3, value)), chances[value], 1e-4);
    const auto reads = [&](const auto& step) { return reading(step.observation, kEast) == value; };
    EXPECT_NEAR(driver.frequency({cell(8, 6), cell(0, 0)}, kTag, reads), chances[value], 0.03);
  }
}

TEST(LaserTag, EveryRangeHasReadingsThatSumToOne) {
  for (const Beam& beam : {Beam({1, 0}, 7), Beam({1, 1}, 7)}) {
    for (int steps = 1; steps <= 7; ++steps) {
      double sum = 0;
      for (int value = 0; value < 16; ++value)
        sum += std::exp(beam.log_chance<Scalar>(steps, value));
      EXPECT_NEAR(sum, 1, 1e-5);
    }
  }
}

TEST(LaserTag, BeamsStopAtWallsObstaclesAndTheOpponent) {
  const Driver driver("lasertag:layout=standard");
  const auto highest_readings = [&](Cell opponent) {
    std::array<Cell, 8> highest{};
    for (int beam = 0; beam < 8; ++beam) {
      for (Cell value = 0; value < 16; ++value) {
        const Cell seen = value << (28 - (4 * beam));
        if (driver.likelihood({cell(4, 3), opponent}, kTag, seen) > 0) highest[beam] = value;
      }
    }
    return highest;
  };
  // From (4,3) the steps are 3, 7, 4, 5 along the axes, and 4, 4, 1, 4 along the diagonals.
  EXPECT_EQ(highest_readings(cell(0, 0)), (std::array<Cell, 8>{2, 6, 3, 4, 5, 5, 1, 5}));
  EXPECT_EQ(highest_readings(cell(6, 3)), (std::array<Cell, 8>{2, 1, 3, 4, 5, 5, 1, 5}));
  EXPECT_EQ(highest_readings(cell(2, 5)), (std::array<Cell, 8>{2, 6, 3, 4, 5, 5, 1, 2}));
  EXPECT_EQ(highest_readings(cell(1, 0)), highest_readings(cell(0, 0)));  // Behind an obstacle.
}

TEST(LaserTag, SharingACellHasItsOwnObservationAndLetsTheRobotTag) {
  Driver driver("lasertag:layout=standard");
  const Row together = {cell(5, 3), cell(5, 3)};
  EXPECT_EQ(driver.likelihood(together, kNorth, kTogether), 1);
  EXPECT_EQ(driver.likelihood(together, kNorth, 0), 0);
  EXPECT_EQ(driver.likelihood({cell(5, 0), cell(0, 3)}, kNorth, kTogether), 0);
  EXPECT_EQ(driver.step(together, kTag).reward, 10);
  EXPECT_TRUE(driver.step(together, kTag).terminal);
  EXPECT_EQ(driver.step({cell(5, 3), cell(6, 3)}, kTag).reward, -10);
}

TEST(LaserTag, ObstaclesAndWallsStopBoth) {
  Driver driver("lasertag:layout=standard");
  EXPECT_EQ(driver.step({cell(3, 3), cell(9, 5)}, kSouth).state[0], cell(3, 3));
  EXPECT_EQ(driver.step({cell(0, 3), cell(9, 5)}, kWest).state[0], cell(0, 3));
  const auto stays = [](const auto& step) { return step.state[1] == cell(3, 6); };
  EXPECT_EQ(driver.frequency({cell(0, 0), cell(3, 6)}, kEast, stays), 1);
}

TEST(LaserTag, OnlyTheJuliaVariantStartsOnObstacles) {
  for (const auto& [variant, cells] : {std::pair{"lt-d", 69U}, std::pair{"lt-j", 77U}}) {
    const Buffer states = Driver(std::string("lasertag:variant=") + variant).starts(2000);
    for (const std::size_t who : {0, 1}) {
      const Cell* column = states.view().column(who);
      EXPECT_EQ(std::set(column, column + 2000).size(), cells);
    }
  }
}

TEST(LaserTag, RefusesABadLayout) {
  for (const char* options :
       {"layout=11:0", "layout=0:7", "layout=1:1/1:1", "layout=1:1,obstacles=2",
        "layout=standard,obstacles=3", "layout=standard,layout_seed=1"}) {
    EXPECT_THROW(Driver(std::string("lasertag:") + options), UsageError) << options;
  }
}

}  // namespace
}  // namespace fogbench::chase
