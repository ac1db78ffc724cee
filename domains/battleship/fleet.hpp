#pragma once

// Where Battleship's ships lie: drawing a fleet, and moving it without changing its distribution.

#include "fogbench/domains/battleship/board.hpp"
#include "fogbench/kernels/draws.hpp"

namespace fogbench::battleship {

inline constexpr int kMostShips = 5;
inline constexpr int kShortest = 2;  // Ship i has the length kShortest + i.

// A berth is a ship's lowest cell, plus this if the ship runs northward.
inline constexpr int kUpright = 128;

template <class L>
Board<L> hull(const Int<L>& berth, const Int<L>& ship) {
  const Mask<L> upright = berth >= kUpright;
  const Int<L> first = berth & (kUpright - 1);
  const Int<L> last = first + (ship + (kShortest - 1)) * select(upright, kSide, 1);
  const Board<L> span = cells_between<L>(first, last);
  return select(upright, span & column_through<L>(first), span);
}

// A set of berths for one ship.
template <class L>
struct Berths {
  Board<L> level;
  Board<L> upright;

  // Those that lie wholly in `water`.
  static Berths within(const Board<L>& water, const Int<L>& ship) {
    Berths berths{water & west_of(water), water & south_of(water)};
    for (int longer = 0; any(ship > longer); ++longer) {
      berths.level = berths.level & select(ship > longer, west_of(berths.level), water);
      berths.upright = berths.upright & select(ship > longer, south_of(berths.upright), water);
    }
    return berths;
  }

  // Those that also cover `hits`, which lie in one row or one column.
  static Berths covering(const Board<L>& hits, const Board<L>& water, const Int<L>& ship) {
    const Berths berths = within(water, ship);
    const Int<L> first = hits.nth(0);
    const Int<L> last = hits.nth(hits.size() - 1);
    const Int<L> reach = ship + (kShortest - 1);
    const Board<L> along = cells_between<L>(last - reach, first);
    const Board<L> below = cells_between<L>(last - reach * kSide, first) &
                           column_through<L>(first) & column_through<L>(last);
    return {berths.level & select(hits.any(), along, water),
            berths.upright & select(hits.any(), below, water)};
  }

  [[nodiscard]] Int<L> size() const { return level.size() + upright.size(); }

  Int<L> pick(Draws<L>& draw) const {
    const Int<L> rank = draw.choice(size());
    const Mask<L> stands = rank >= level.size();
    return select(stands, upright, level).nth(select(stands, rank - level.size(), rank)) +
           select(stands, kUpright, 0);
  }
};

// Each call takes the number of ships, which is the same in every lane.
template <class L>
struct Fleet {
  std::array<Int<L>, kMostShips> berths;

  // Longest first, each uniformly among the berths that touch no earlier ship. Some always remain.
  static Fleet drawn(int ships, Draws<L>& draw) {
    Fleet fleet{};
    launch(ships,
           [&](int ship, const Berths<L>& open) { return fleet.berths[ship] = open.pick(draw); });
    return fleet;
  }

  [[nodiscard]] Board<L> cells(int ships) const {
    auto all = Board<L>::none();
    for (int ship = 0; ship < ships; ++ship) all = all | hull<L>(berths[ship], ship);
    return all;
  }

  // One Metropolis-Hastings move, which keeps the distribution of drawn fleets that agree with the
  // shots. Two ships are placed afresh; half of the time each takes over the other's hits, without
  // which a ship could never leave a hit.
  void shuffle(int ships, const Board<L>& hits, const Board<L>& misses, Draws<L>& draw) {
    const Int<L> one = draw.choice(ships);
    const Int<L> later = draw.choice(ships - 1);
    const std::array<Int<L>, 2> pair = {one, select(later >= one, later + 1, later)};
    const Mask<L> trade = draw.bernoulli(0.5F);
    const std::array<Board<L>, 2> hulls = {hull_of(pair[0]), hull_of(pair[1])};
    const Board<L> others = cells(ships) & ~(hulls[0] | hulls[1]);
    const Board<L> water = all_but(misses | with_margin(others));

    Fleet proposed = *this;
    Real<L> odds = rarity(ships);
    for (int side = 0; side < 2; ++side) {
      const auto berths_over = [&](const Board<L>& taken) {
        const Board<L> left = (hulls[0] | hulls[1]) & hits & ~taken;
        return Berths<L>::covering(taken, water & ~with_margin(left), pair[side]);
      };
      const Berths<L> onward = berths_over(select(trade, hulls[1 - side], hulls[side]) & hits);
      const Berths<L> back = berths_over(hulls[side] & hits);
      odds *= to_real(onward.size()) / to_real(max(back.size(), 1));
      proposed.set(pair[side], onward.pick(draw));
    }
    const Mask<L> touch =
        (with_margin(proposed.hull_of(pair[0])) & proposed.hull_of(pair[1])).any();
    const Mask<L> accepted = draw.bernoulli(odds / max(proposed.rarity(ships), 1.0F)) && !touch;
    for (int ship = 0; ship < ships; ++ship) {
      berths[ship] = select(accepted, proposed.berths[ship], berths[ship]);
    }
  }

 private:
  // Calls place(ship, its open berths) in the order of drawing; that returns the berth taken.
  template <class Place>
  static void launch(int ships, Place place) {
    auto water = Board<L>::everywhere(kWholeBoard);
    for (int ship = ships - 1; ship >= 0; --ship) {
      water = water & ~with_margin(hull<L>(place(ship, Berths<L>::within(water, ship)), ship));
    }
  }

  // One over the probability of drawing this fleet.
  [[nodiscard]] Real<L> rarity(int ships) const {
    Real<L> product = 1.0F;
    launch(ships, [&](int ship, const Berths<L>& open) {
      product *= to_real(open.size());
      return berths[ship];
    });
    return product;
  }

  [[nodiscard]] Board<L> hull_of(const Int<L>& ship) const {
    Int<L> berth = berths[0];
    for (int other = 1; other < kMostShips; ++other)
      berth = select(ship == other, berths[other], berth);
    return hull<L>(berth, ship);
  }

  void set(const Int<L>& ship, const Int<L>& berth) {
    for (int other = 0; other < kMostShips; ++other) {
      berths[other] = select(ship == other, berth, berths[other]);
    }
  }
};

}  // namespace fogbench::battleship
