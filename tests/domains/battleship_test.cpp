#include <gtest/gtest.h>

#include <map>
#include <set>

#include "domains/driver.hpp"
#include "fogbench/domains/battleship/board.hpp"

namespace fogbench::battleship {
namespace {

constexpr std::size_t kFirstBerth = 5;

bool afloat(const Row& state, int cell) { return ((state[cell / 32] >> (cell % 32)) & 1U) != 0; }

// The lengths of the ships, and a 0 for each pair that touches at a corner.
std::multiset<int> ship_lengths(const Row& state) {
  const auto ship_at = [&](int x, int y) {
    return x >= 0 && x < kSide && y >= 0 && y < kSide && afloat(state, x + (kSide * y));
  };
  std::multiset<int> lengths;
  for (int cell = 0; cell < kCells; ++cell) {
    const int x = cell % kSide;
    const int y = cell / kSide;
    if (!ship_at(x, y)) continue;
    if (ship_at(x + 1, y + 1) || ship_at(x - 1, y + 1)) lengths.insert(0);
    if (ship_at(x - 1, y) || ship_at(x, y - 1)) continue;
    const bool level = ship_at(x + 1, y);
    int length = 1;
    while (level ? ship_at(x + length, y) : ship_at(x, y + length)) ++length;
    lengths.insert(length);
  }
  return lengths;
}

TEST(Battleship, RandomLegalPlayEarnsTheDerivedReturn) {
  EXPECT_NEAR(Driver("battleship").mean_return("legal", 10000), 5.73, 0.2);
  EXPECT_NEAR(Driver("battleship:variant=bs-5").mean_return("legal", 10000), 3.81, 0.15);
}

TEST(Battleship, EachPolicyBeatsTheLast) {
  Driver driver("battleship");
  EXPECT_GT(driver.mean_return("preferred", 500), driver.mean_return("legal", 500) + 15);
  EXPECT_GT(driver.mean_return("hunt", 500), driver.mean_return("preferred", 500) + 15);
}

TEST(Battleship, ShipsAreStraightAndApartBeforeAndAfterATransform) {
  Driver driver("battleship:variant=bs-5");
  Buffer states = driver.starts(500);
  for (int round = 0; round < 3; ++round) {
    for (std::size_t lane = 0; lane < 500; ++lane) {
      ASSERT_EQ(ship_lengths(states.view().row(lane)), (std::multiset{2, 3, 4, 5, 6}));
    }
    driver.model().transform(states.view(), repeated(Row(8)), 500, driver.noise());
  }
}

TEST(Battleship, TheLongestShipTakesEachOfIts120BerthsEqually) {
  const Buffer states = Driver("battleship").starts(24000);
  std::map<Cell, int> counts;
  for (std::size_t lane = 0; lane < 24000; ++lane)
    ++counts[states.view().at(kFirstBerth + 3, lane)];
  EXPECT_EQ(counts.size(), 120U);
  for (const auto& [berth, count] : counts) EXPECT_NEAR(count, 200, 60) << berth;
}

// The exact posterior comes from rejection. The chain starts from copies of one fleet.
TEST(Battleship, TransformsConvergeToThePosterior) {
  constexpr std::size_t kDrawn = 60000;
  constexpr std::size_t kChains = 2000;
  Driver driver("battleship");
  const std::map<Cell, Cell> shots = {{44, 1}, {45, 1}, {47, 0}, {22, 0}, {71, 0}};
  Row history(driver.info().history_width);
  for (const auto& [cell, hit] : shots) {
    driver.model().remember(single(history), {}, {&cell, 1, 1}, {&hit, 1, 1}, 1);
  }
  std::vector<Row> exact;
  const Buffer drawn = driver.starts(kDrawn);
  for (std::size_t lane = 0; lane < kDrawn; ++lane) {
    const Row state = drawn.view().row(lane);
    const auto agrees = [&](const auto& shot) { return afloat(state, shot.first) == shot.second; };
    if (std::ranges::all_of(shots, agrees)) exact.push_back(state);
  }
  Buffer chains(driver.info().state_width, kChains);
  copy_lanes(repeated(exact.front()), chains.view(), kChains);
  for (int round = 0; round < 25; ++round) {
    driver.model().transform(chains.view(), repeated(history), kChains, driver.noise());
  }

  std::array<double, kCells> share{};
  for (std::size_t lane = 0; lane < kChains; ++lane) {
    const Row state = chains.view().row(lane);
    for (int cell = 0; cell < kCells; ++cell)
      share[cell] += afloat(state, cell) ? 1.0 / kChains : 0;
  }
  for (int cell = 0; cell < kCells; ++cell) {
    if (shots.contains(cell)) {
      EXPECT_EQ(share[cell], 0);
      continue;
    }
    const auto count =
        std::ranges::count_if(exact, [&](const Row& row) { return afloat(row, cell); });
    EXPECT_NEAR(share[cell], static_cast<double>(count) / exact.size(), 0.045) << cell;
  }
}

}  // namespace
}  // namespace fogbench::battleship
