#pragma once

#include "fogbench/domains/pocman/maze.hpp"

namespace fogbench::pocman {

// A ghost this far from PocMan, or farther, ignores him.
inline constexpr int kGhostRange = 6;

template <class L>
struct Ghost {
  // The cell, and above it the bit of the move that would reverse the heading, if there is one.
  Int<L> packed;

  [[nodiscard]] Int<L> cell() const { return packed & 1023; }

  // Far from PocMan it wanders. Near him it chases or, while he has power, flees; one time in four
  // it wanders instead of chasing, and halts instead of fleeing if it has a heading. Only wandering
  // leaves it a heading. `luck` is 16 fair bits.
  void move(const Maze& maze, const Point<L>& pocman, const Mask<L>& afraid, const Word<L>& luck) {
    const Point<L> at = point_of<L>(packed);
    const Word<L> way_back = as_word(packed) >> 10;
    const Word<L> allowed = maze.open_moves(at) & ~way_back;
    const Mask<L> slips = (luck >> 14) == 0U;
    const Mask<L> wanders = manhattan(at, pocman) >= kGhostRange || (slips && !afraid);

    const Int<L> rank = (as_int(luck & 0x3fffU) * popcount(allowed)) >> 14;
    const Int<L> stray = nth_set_bit<L>(allowed, rank, kMoveCount);
    const Int<L> best = best_move(allowed, {select(afraid, at.x - pocman.x, pocman.x - at.x),
                                            select(afraid, at.y - pocman.y, pocman.y - at.y)});
    const Mask<L> halts = afraid && (best < 0 || (slips && way_back != 0U));

    const Int<L> next = maze.after<L>(cell(), select(wanders, stray, best) & 3);
    packed =
        select(wanders, next | (Int<L>(1024) << reverse_move(stray)), select(halts, cell(), next));
  }

 private:
  // The allowed move that goes farthest along `aim`, and the later of two that tie, as
  // 4 × that length + the move.
  static Int<L> best_move(const Word<L>& allowed, const Point<L>& aim) {
    constexpr int kBarred = -1024;
    const auto score = [&](int move, const Int<L>& length) {
      return select((allowed & (1U << move)) != 0U, length * 4 + move, kBarred);
    };
    return max(max(score(kNorth, aim.y), score(kEast, aim.x)),
               max(score(kSouth, -aim.y), score(kWest, -aim.x)));
  }
};

}  // namespace fogbench::pocman
