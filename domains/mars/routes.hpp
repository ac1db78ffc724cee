#pragma once

// Scripts that send two rovers from rock to rock.

#include "fogbench/domains/rocksample/rules.hpp"

namespace fogbench::rocksample {

template <class T>
using Pair = std::array<T, 2>;

// A claim on a rock is 64 × its cost + the action that checks it, so the least is the cheapest.
inline constexpr int kNoClaim = 1 << 30;

// What rocks cost each rover: the steps to them, and perhaps more for where they lie.
template <std::size_t Words>
class Routes {
  template <class L>
  using Rocks = Bits<L, Words>;
  template <class L>
  using History = typename Rules<Words>::template History<L>;

 public:
  static Routes nearest_first(const Field& field) { return {field, 1, 0}; }
  // Rocks to the west come first, and those on a rover's own side, so that it seldom turns back.
  static Routes combing(const Field& field) { return {field, 4, 1}; }

  // Each rover's claims on its two cheapest rocks. One that has left has none.
  template <class L>
  Pair<Pair<Int<L>>> cheapest_two(const Pair<Point<L>>& rovers, const Rocks<L>& among) const {
    const Pair<Point<L>> from = {
        {{rovers[0].x * pace_, rovers[0].y * pace_}, {rovers[1].x * pace_, rovers[1].y * pace_}}};
    Pair<Pair<Int<L>>> claims = {{{kNoClaim, kNoClaim}, {kNoClaim, kNoClaim}}};
    for (std::size_t word = 0; word < Words; ++word) {
      for (const Stop& stop : stops_[word]) {
        const Mask<L> open = (among.words[word] & stop.bit) != 0U;
        if (!any(open)) continue;
#pragma GCC unroll 2
        for (int rover = 0; rover < 2; ++rover) {
          const Int<L> walk = manhattan(from[rover], Point<L>{stop.place.x, stop.place.y});
          const Int<L> claim = select(open, walk + stop.base[rover], kNoClaim);
          Pair<Int<L>>& own = claims[rover];
          own = {min(own[0], claim), min(own[1], max(own[0], claim))};
        }
      }
    }
    const auto if_present = [&](int rover, int rank) {
      return select(rovers[rover].x < size_, claims[rover][rank], kNoClaim);
    };
    return {{{if_present(0, 0), if_present(0, 1)}, {if_present(1, 0), if_present(1, 1)}}};
  }

  // The same, among the rocks that may be good.
  template <class L>
  Pair<Pair<Int<L>>> next_two(const Pair<Point<L>>& rovers, const History<L>& history) const {
    return cheapest_two(rovers, ~(history.sampled | history.readings.seem_bad()));
  }

  // Each rover goes to its cheapest rock that may be good, checks it there, and samples it if it
  // is. If both claim one rock, the cheaper claim wins and the other rover takes its next.
  template <class L>
  Pair<Int<L>> follow(const Rules<Words>& rules, const Pair<Point<L>>& rovers,
                      const History<L>& history) const {
    const auto [first, second] = next_two(rovers, history);
    const Rocks<L> proven = history.readings.seem_good() &
                            (history.certain | history.readings.lead[1] | history.readings.lead[2]);
    const auto pursue = [&](const Int<L>& claim, const Point<L>& rover) {
      const Int<L> check = claim & 63;
      const Point<L> rock = rules.template checked_by<L>(check);
      const Int<L> in_column =
          select(rock.y == rover.y, select(proven.contains(check), kSample, check),
                 select(rock.y > rover.y, kNorth, kSouth));
      return select(claim == kNoClaim || rock.x > rover.x, kEast,
                    select(rock.x < rover.x, kWest, in_column));
    };
    const Mask<L> contested = (first[0] & 63) == (second[0] & 63);
    return {pursue(select(contested && first[0] > second[0], first[1], first[0]), rovers[0]),
            pursue(select(contested && first[0] <= second[0], second[1], second[0]), rovers[1])};
  }

 private:
  struct Stop {
    std::uint32_t bit;
    Point<> place;            // In units of a claim.
    Pair<std::int32_t> base;  // Each rover's claim, but for the walk.
  };

  Routes(const Field& field, int step_cost, int place_cost)
      : size_(field.size), pace_(64 * step_cost) {
    for (int check = kFirstCheck; const auto [x, y] : field.rocks) {
      const auto base = [&](int inward) { return (64 * place_cost * (x + inward)) + check; };
      stops_[check / 32].push_back(
          {1U << (check % 32), {x * pace_, y * pace_}, {base(size_ - 1 - y), base(y)}});
      ++check;
    }
  }

  int size_;
  int pace_;
  std::array<std::vector<Stop>, Words> stops_;
};

}  // namespace fogbench::rocksample
