#pragma once

// PocMan's maze, as tables that lanes can read.

#include <vector>

#include "fogbench/domains/grid.hpp"
#include "fogbench/kernels/bits.hpp"
#include "fogbench/kernels/draws.hpp"

namespace fogbench::pocman {

inline constexpr int kColumns = 17;
inline constexpr int kRows = 19;

// A set of the 157 cells that can hold food, numbered row by row.
template <class L>
using Food = Bits<L, 5>;

// A cell is x + 32y.
constexpr int cell_at(int x, int y) { return x + (32 * y); }
template <class L>
Point<L> point_of(const Int<L>& cell) {
  return {cell & 31, (cell >> 5) & 31};
}

// What can be sensed from one cell. The food in the 3 × 3 block around it always lies within 31
// consecutive members of a Food, so one word, the window, holds it all.
template <class L>
struct Vantage {
  // From the lowest bit: 4 × 5 bits of sight, 6 for the window's start over four, 5 for the cell's
  // own place in the window, and 1 for a pill.
  Word<L> packed;
  Word<L> block;  // The members of the window that lie in the 3 × 3 block.

  // Open cells in a straight line.
  [[nodiscard]] Int<L> sight(const Int<L>& move) const {
    return as_int(packed >> as_word((move << 2) + move)) & 31;
  }
  [[nodiscard]] Mask<L> has_pill() const { return as_int(packed) < 0; }
  // The member of the window that is this cell, if it can hold food.
  [[nodiscard]] Word<L> underfoot() const {
    return (Word<L>(1U) << ((packed >> 26) & 31U)) & block;
  }

  [[nodiscard]] Word<L> window_on(const Food<L>& food) const {
    Word<L> low = food.words[0];
    Word<L> high = food.words[1];
#pragma GCC unroll 4
    for (std::uint32_t word = 1; word < Food<L>::kWords; ++word) {
      const Mask<L> starts_here = first_word() == word;
      low = select(starts_here, food.words[word], low);
      if (word + 1 < Food<L>::kWords) high = select(starts_here, food.words[word + 1], high);
    }
    return (low >> first_bit()) | ((high << 1) << (first_bit() ^ 31U));
  }

  // The inverse: these members of the window, as a set.
  [[nodiscard]] Food<L> as_food(const Word<L>& members) const {
    const Word<L> low = members << first_bit();
    const Word<L> high = (members >> 1) >> (first_bit() ^ 31U);
    return Food<L>::from([&](std::uint32_t word) {
      return select(first_word() == word, low, select(first_word() == word - 1, high, 0U));
    });
  }

 private:
  [[nodiscard]] Word<L> first_word() const { return (packed >> 23) & 7U; }
  [[nodiscard]] Word<L> first_bit() const { return (packed >> 18) & 28U; }
};

class Maze {
 public:
  Maze();

  [[nodiscard]] const Food<Scalar>& pills() const { return pills_; }
  // The cells that hold food by chance.
  [[nodiscard]] const Food<Scalar>& seeds() const { return seeds_; }

  // A bit for each move that no wall stops.
  template <class L>
  Word<L> open_moves(const Point<L>& at) const {
    return (open_moves_[at.y + at.y + at.y + (at.x >> 3)] >> as_word((at.x & 7) << 2)) & kEveryMove;
  }

  // Where an open move leads. Only the tunnel is open at the grid's edge, and it wraps round.
  template <class L>
  Int<L> after(const Int<L>& cell, const Int<L>& move) const {
    const Int<L> next = cell + offsets_[move];
    const Int<L> x = next & 31;
    return select(x == kColumns, next - kColumns, select(x == 31, next + kColumns, next));
  }

  template <class L>
  Int<L> random_open_cell(Draws<L>& draw) const {
    return open_cells_[draw.choice(open_count_)];
  }

  template <class L>
  Vantage<L> vantage(const Int<L>& cell) const {
    return {vantages_[cell], blocks_[cell]};
  }

  // The cell of each member of a Food.
  static std::vector<Point<>> food_cells();

  // A wall, a pill, food or a space.
  [[nodiscard]] char ground(const Point<>& at, const Food<Scalar>& food) const;

 private:
  Food<Scalar> pills_;
  Food<Scalar> seeds_;
  int open_count_ = 0;
  Table<std::int32_t> open_cells_;
  Table<std::int32_t> offsets_;
  Table<std::uint32_t> open_moves_;  // Eight cells a word and three words a row, to avoid a gather.
  Table<std::uint32_t> vantages_;
  Table<std::uint32_t> blocks_;
};

}  // namespace fogbench::pocman
