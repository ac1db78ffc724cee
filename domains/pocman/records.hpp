#pragma once

// What PocMan's states, histories and observations hold.

#include <array>

#include "fogbench/domains/pocman/ghost.hpp"

namespace fogbench::pocman {

inline constexpr int kGhosts = 4;

// An observation's bits: a ghost in sight along each move, each move being open, then these two.
inline constexpr std::uint32_t kSmell = 1U << 8;
inline constexpr std::uint32_t kHearing = 1U << 9;

// Both follow from the actions alone.
template <class L>
struct Player {
  Int<L> cell;
  Int<L> power;  // Steps left.
};

template <class L>
struct State {
  Player<L> visible;
  std::array<Ghost<L>, kGhosts> ghosts;
  Food<L> food;
  Int<L> sensed;  // The last observation, which is made before eating.
};

template <class L>
struct History {
  Word<L> ghosts_seen;  // A bit for each move.
  Word<L> way_back;     // The bit of the move that would undo the last.
  Food<L> smelt;        // The cells that have been within range of smell.
};

}  // namespace fogbench::pocman
