#pragma once

// What Tag and LaserTag share: a robot's actions and rewards, and an opponent who flees.

#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/rules.hpp"

namespace fogbench::chase {

inline constexpr int kTag = kMoveCount;
inline constexpr double kDiscount = 0.95;

inline Facts chase_facts() {
  return {.discount = kDiscount,
          .action_count = kTag + 1,
          .rewards = RewardRange{-10, 10},
          .exploration = 20,
          .action_names = {"north", "east", "south", "west", "tag"},
          .scenario = {
              .lower = "blind", .upper = "fib", .scenarios = 300, .lambda = 0.01, .particles = 10}};
}

template <class L>
Real<L> reward(const Int<L>& action, const Mask<L>& caught) {
  return select(action == kTag, select(caught, 10.0F, -10.0F), -1.0F);
}

// The move that the opponent tries, or kTag to stay. There are five equal chances: two on each
// axis, and one of staying. On an axis both go away from the robot or, if the two are level, one
// goes each way.
template <class L>
Int<L> flight(const Point<L>& robot, const Point<L>& opponent, const Mask<L>& caught,
              Draws<L>& draw) {
  const Int<L> chance = draw.choice(5);
  const Mask<L> along_x = chance < 2;
  const Int<L> lead = select(along_x, opponent.x - robot.x, opponent.y - robot.y);
  const Int<L> forward = select(along_x, kEast, kNorth);
  const Int<L> away = select(lead + (chance & 1) > 0, forward, reverse_move(forward));
  return select(caught || chance == 4, kTag, away);
}

inline char chase_mark(const Point<>& cell, const Point<>& robot, const Point<>& opponent,
                       char ground) {
  if (cell == robot) return cell == opponent ? 'X' : 'R';
  return cell == opponent ? 'o' : ground;
}

// As if the opponent stood still and nothing were in the way. Fleeing may shorten a path round an
// obstacle, but never the Manhattan distance.
struct Distance {
  static constexpr std::string_view kName = "distance";
  static constexpr auto kSide = BoundInfo::Side::kUpper;
};

// The values of that bound.
class ChaseValues {
 public:
  template <class L>
  Real<L> between(const Point<L>& robot, const Point<L>& opponent) const {
    return values_[manhattan(robot, opponent)];
  }

 private:
  static constexpr int kFarthest = 16;

  Table<float> values_ = Table<float>::of(kFarthest + 1, [](int distance) {
    const double delay = std::pow(kDiscount, distance);
    return (10 * delay) - ((1 - delay) / (1 - kDiscount));
  });
};

}  // namespace fogbench::chase
