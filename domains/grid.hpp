#pragma once

// Cells and moves, for the domains that are played on a grid.

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

// The first four actions of every grid domain. East raises x and north raises y.
enum : std::int32_t { kNorth, kEast, kSouth, kWest, kMoveCount };
inline constexpr std::uint32_t kEveryMove = (1U << kMoveCount) - 1;  // As a set of actions.

template <class L = Scalar>
struct Point {
  Int<L> x;
  Int<L> y;
  auto operator<=>(const Point&) const = default;
};

// The point one step away; the same point if `action` is not a move.
template <class L>
Point<L> moved(const Point<L>& from, const Int<L>& action) {
  return {select(action == kEast, from.x + 1, select(action == kWest, from.x - 1, from.x)),
          select(action == kNorth, from.y + 1, select(action == kSouth, from.y - 1, from.y))};
}

template <class L>
Int<L> manhattan(const Point<L>& one, const Point<L>& other) {
  return abs(one.x - other.x) + abs(one.y - other.y);
}

template <class T>
T reverse_move(const T& move) {
  return move ^ 2;
}

// The bit of `action` where `condition` holds, for building sets of actions.
auto bit_if(const auto& condition, int action) { return select(condition, 1U << action, 0U); }

// The character mark(cell) for each cell, with north at the top.
template <class Mark>
std::string grid_picture(const Point<>& extent, Mark mark, std::string_view gap = " ") {
  std::string text;
  for (int y = extent.y - 1; y >= 0; --y) {
    for (int x = 0; x < extent.x; ++x) {
      text += mark(Point<>{x, y});
      text += x + 1 < extent.x ? gap : "\n";
    }
  }
  return text;
}

}  // namespace fogbench
