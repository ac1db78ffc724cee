#pragma once

// Sets of cells on Battleship's board. Cell x + 10y is also the action that fires at it.

#include "fogbench/kernels/bits.hpp"

namespace fogbench::battleship {

inline constexpr int kSide = 10;
inline constexpr int kCells = kSide * kSide;

template <class L>
using Board = Bits<L, 4>;

// The cells for which wanted(x, y) holds.
template <class Wanted>
constexpr Board<Scalar> cells_where(Wanted wanted) {
  Board<Scalar> board{};
  for (int cell = 0; cell < kCells; ++cell) {
    if (wanted(cell % kSide, cell / kSide)) board.words[cell / 32] |= 1U << (cell % 32);
  }
  return board;
}

inline constexpr Board<Scalar> kWholeBoard = cells_where([](int, int) { return true; });
inline constexpr Board<Scalar> kButFirstColumn = cells_where([](int x, int) { return x > 0; });

template <class L>
Board<L> all_but(const Board<L>& cells) {
  return Board<L>::everywhere(kWholeBoard) & ~cells;
}

namespace detail {

template <class L>
Board<L> raised(const Board<L>& cells, int by) {
  return Board<L>::from([&](std::size_t word) {
    return word == 0 ? cells.words[0] << by
                     : (cells.words[word] << by) | (cells.words[word - 1] >> (32 - by));
  });
}

template <class L>
Board<L> lowered(const Board<L>& cells, int by) {
  return Board<L>::from([&](std::size_t word) {
    return word == 3 ? cells.words[3] >> by
                     : (cells.words[word] >> by) | (cells.words[word + 1] << (32 - by));
  });
}

}  // namespace detail

// Each cell moved one step. Those that leave the board are dropped.
template <class L>
Board<L> west_of(const Board<L>& cells) {
  return detail::lowered(cells & Board<L>::everywhere(kButFirstColumn), 1);
}
template <class L>
Board<L> south_of(const Board<L>& cells) {
  return detail::lowered(cells, kSide);
}

// Each cell moved one step either way.
template <class L>
Board<L> beside(const Board<L>& cells) {
  return west_of(cells) | (detail::raised(cells, 1) & Board<L>::everywhere(kButFirstColumn));
}
template <class L>
Board<L> above_or_below(const Board<L>& cells) {
  return south_of(cells) | (detail::raised(cells, kSide) & Board<L>::everywhere(kWholeBoard));
}

// The cells, and all that touch them at a side or a corner.
template <class L>
Board<L> with_margin(const Board<L>& cells) {
  const Board<L> wide = cells | beside(cells);
  return wide | above_or_below(wide);
}

// The cells numbered `first` to `last`. Either may be off the board.
template <class L>
Board<L> cells_between(const Int<L>& first, const Int<L>& last) {
  return Board<L>::from([&](std::size_t word) {
    const auto from = [&](const Int<L>& cell) {
      const Int<L> bit = max(cell - (32 * static_cast<int>(word)), 0);
      return select(bit < 32, Word<L>(~0U) << as_word(bit & 31), 0U);
    };
    return from(first) & ~from(last + 1);
  });
}

// The whole column through a cell.
template <class L>
Board<L> column_through(const Int<L>& cell) {
  constexpr Board<Scalar> kFirstColumn = cells_where([](int x, int) { return x == 0; });
  const Word<L> x = as_word(cell - ((cell * 205) >> 11) * kSide);  // Exact below 1,029.
  return Board<L>::from([&](std::size_t word) {
    const std::uint32_t carried = word == 0 ? 0 : kFirstColumn.words[word - 1] >> 1;
    return (Word<L>(kFirstColumn.words[word]) << x) | (Word<L>(carried) >> (x ^ 31U));
  });
}

}  // namespace fogbench::battleship
