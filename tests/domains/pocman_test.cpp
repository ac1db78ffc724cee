#include <gtest/gtest.h>

#include "domains/driver.hpp"
#include "fogbench/domains/pocman/maze.hpp"

namespace fogbench::pocman {
namespace {

enum Column : std::uint8_t { kPlayer, kPower, kGhost, kFood = kGhost + 4 };
constexpr Cell kSmell = 1 << 8;
constexpr Cell kHearing = 1 << 9;

Cell at(int x, int y) { return cell_at(x, y); }
Cell ghost_cell(const Row& state, int ghost) { return state[kGhost + ghost] & 1023; }

class PocMan : public testing::Test {
 protected:
  // The other ghosts are at home.
  Row scene(Cell player, const Row& ghosts, const std::vector<Cell>& food, Cell power = 0) {
    Row state = driver.start();
    state[kPlayer] = player;
    state[kPower] = power;
    std::ranges::copy(ghosts, state.begin() + kGhost);
    auto items = Food<Scalar>::none();
    for (const Cell cell : food) {
      const auto vantage = maze.vantage<Scalar>(as_int(cell));
      items = items | vantage.as_food(vantage.underfoot());
    }
    std::ranges::copy(items.words, state.begin() + kFood);
    return state;
  }

  Driver driver{"pocman"};
  Maze maze;
};

TEST_F(PocMan, HalfOf153CellsHoldFoodBesideFourPills) {
  EXPECT_EQ(maze.seeds().size(), 153);
  EXPECT_EQ(maze.pills().size(), 4);
  double items = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Row state = driver.start();
    for (int word = 0; word < 5; ++word) items += popcount(state[kFood + word]);
  }
  EXPECT_NEAR(items / 1000, 80.5, 0.7);
}

TEST_F(PocMan, EachCellSmellsExactlyItsBlock) {
  const auto own = [&](int cell) {
    const auto vantage = maze.vantage<Scalar>(cell);
    return vantage.as_food(vantage.underfoot());
  };
  auto all = Food<Scalar>::none();
  for (int cell = 0; cell < cell_at(0, kRows); ++cell) {
    const auto [x, y] = point_of<Scalar>(cell);
    if (x >= kColumns) continue;
    auto block = Food<Scalar>::none();
    for (int row = std::max(y - 1, 0); row <= std::min(y + 1, kRows - 1); ++row) {
      for (int column = std::max(x - 1, 0); column <= std::min(x + 1, kColumns - 1); ++column) {
        block = block | own(cell_at(column, row));
      }
    }
    const auto vantage = maze.vantage<Scalar>(cell);
    EXPECT_EQ(vantage.as_food(vantage.block).words, block.words) << x << "," << y;
    EXPECT_EQ(vantage.window_on(~block) & vantage.block, 0U);
    EXPECT_EQ(vantage.window_on(block), vantage.block);
    all = all | own(cell);
  }
  EXPECT_EQ(all.size(), 157);
}

TEST_F(PocMan, WallsCostAndTheTunnelWraps) {
  const auto bump = driver.step(scene(at(0, 0), {}, {at(16, 18)}), kWest);
  EXPECT_EQ(bump.state[kPlayer], at(0, 0));
  EXPECT_EQ(bump.reward, -26);
  EXPECT_EQ(bump.observation, (1U << (4 + kNorth)) | (1U << (4 + kEast)));
  EXPECT_EQ(driver.step(scene(at(0, 10), {}, {at(16, 18)}), kWest).state[kPlayer], at(16, 10));
  EXPECT_EQ(driver.step(scene(at(16, 10), {}, {at(16, 18)}), kEast).state[kPlayer], at(0, 10));
}

TEST_F(PocMan, FoodIsSmeltAndThenEaten) {
  const auto meal = driver.step(scene(at(4, 0), {}, {at(5, 0), at(16, 18)}), kEast);
  EXPECT_EQ(meal.reward, 9);
  EXPECT_NE(meal.observation & kSmell, 0U);
  EXPECT_EQ(driver.likelihood(meal.state, kEast, meal.observation), 1);
  EXPECT_EQ(driver.step(meal.state, kWest).observation & kSmell, 0U);

  EXPECT_EQ(driver.step(scene(at(1, 16), {}, {at(0, 16), at(0, 0)}), kWest).state[kPower], 15U);

  const Row one_left = scene(at(4, 0), {}, {at(5, 0)});
  EXPECT_EQ(driver.step(one_left, kEast).reward, 999);
  EXPECT_TRUE(driver.step(one_left, kEast).terminal);
  EXPECT_GE(driver.value("feast", one_left), 999);
}

TEST_F(PocMan, ContactKillsUnlessPowerLastsThroughTheStep) {
  const auto meet = [&](Cell power) {
    return driver.step(scene(at(4, 0), {at(5, 0), at(5, 0)}, {at(5, 0), at(0, 18)}, power), kEast);
  };
  EXPECT_EQ(meet(1).reward, -101);
  EXPECT_TRUE(meet(1).terminal);
  const auto feast = meet(2);
  EXPECT_EQ(feast.reward, 34);
  EXPECT_FALSE(feast.terminal);
  EXPECT_EQ(ghost_cell(feast.state, 0), at(4, 0));  // Its moves tie, and west is the later.
  EXPECT_EQ(feast.state[kGhost + 1], at(8, 10));
}

TEST_F(PocMan, GhostsWanderChaseAndFlee) {
  const auto chance = [&](Cell ghost, Cell power, Cell target) {
    return driver.frequency(scene(at(0, 0), {ghost}, {at(0, 18)}, power), kEast,
                            [&](const auto& step) { return ghost_cell(step.state, 0) == target; });
  };
  const Cell heading_east = 1024 << kWest;
  EXPECT_NEAR(chance(at(7, 0), 0, at(7, 1)), 1.0 / 3, 0.03);
  EXPECT_NEAR(chance(at(6, 0), 0, at(5, 0)), 0.75 + (0.25 / 2), 0.03);
  EXPECT_EQ(chance(at(6, 0) | heading_east, 0, at(7, 0)), 1);
  EXPECT_EQ(chance(at(6, 0), 9, at(7, 0)), 1);
  EXPECT_NEAR(chance(at(6, 0) | heading_east, 9, at(6, 0)), 0.25, 0.03);
  EXPECT_EQ(chance(at(6, 0) | (1024 << kEast), 9, at(6, 0)), 1);  // It may only come closer.
}

TEST_F(PocMan, GhostsAreSeenAlongCorridorsAndHeardThroughWalls) {
  const auto senses = [&](Cell ghost) {
    const auto step = driver.step(scene(at(2, 0), {ghost}, {at(0, 18)}), kEast);
    return step.observation & (kEveryMove | kHearing);
  };
  EXPECT_EQ(senses(at(15, 0)), 1U << kEast);
  EXPECT_EQ(senses(at(3, 3) | (1024 << kNorth)), kHearing);  // It goes on south, to (3,2).
  EXPECT_EQ(senses(at(3, 5) | (1024 << kNorth)), 0U);
}

}  // namespace
}  // namespace fogbench::pocman
