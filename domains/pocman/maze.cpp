#include "fogbench/domains/pocman/maze.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace fogbench::pocman {
namespace {

// From Silver and Veness's POMCP code (2010), north at the top. A dot may hold food, an underscore
// never does, and O is a power pill.
// clang-format off
constexpr std::array<std::string_view, kRows> kDrawing = {
    ".................",
    ".##.###.#.###.##.",
    "O...............O",
    ".##.#.#####.#.##.",
    "....#...#...#....",
    "###.###.#.###.###",
    "###.#_______#.###",
    "###.#_#___#_#.###",
    "___.#_#___#_#.___",
    "###.#_#####_#.###",
    "###.#_______#.###",
    "###.#.#####.#.###",
    ".................",
    ".##.###.#.###.##.",
    "O.#...........#.O",
    "#.#.#.#####.#.#.#",
    "....#...#...#....",
    ".######.#.######.",
    ".................",
};
// clang-format on

char mark(const Point<>& at) {
  const bool inside = at.x >= 0 && at.x < kColumns && at.y >= 0 && at.y < kRows;
  return inside ? kDrawing[kRows - 1 - at.y][at.x] : '#';
}

Food<Scalar> marked(const std::vector<Point<>>& cells, char wanted) {
  auto food = Food<Scalar>::none();
  for (int member = 0; member < std::ssize(cells); ++member) {
    food = food | Food<Scalar>::only(member).where(mark(cells[member]) == wanted);
  }
  return food;
}

std::uint32_t open_moves_at(const Point<>& at) {
  std::uint32_t moves = 0;
  for (int move = 0; move < kMoveCount; ++move) {
    Point<> next = moved(at, move);
    if (mark(at) == '_') next.x = (next.x + kColumns) % kColumns;
    moves |= bit_if(mark(next) != '#', move);
  }
  return moves;
}

Vantage<Scalar> vantage_at(const Point<>& at, const std::vector<Point<>>& cells) {
  Vantage<Scalar> vantage{bit_if(mark(at) == 'O', 31), 0};
  for (int move = 0; move < kMoveCount; ++move) {
    for (Point<> seen = moved(at, move); mark(seen) != '#'; seen = moved(seen, move)) {
      vantage.packed += 1U << (5 * move);
    }
  }
  const auto in_block = [&](const Point<>& cell) {
    return abs(cell.x - at.x) <= 1 && abs(cell.y - at.y) <= 1;
  };
  const auto start =
      static_cast<std::uint32_t>(std::ranges::find_if(cells, in_block) - cells.begin()) & ~3U;
  std::uint32_t own = 31;  // Never in the block.
  for (std::uint32_t place = 0; place < 31 && start + place < cells.size(); ++place) {
    vantage.block |= bit_if(in_block(cells[start + place]), static_cast<int>(place));
    if (cells[start + place] == at) own = place;
  }
  vantage.packed |= ((start / 4) << 20) | (own << 26);
  return vantage;
}

}  // namespace

std::vector<Point<>> Maze::food_cells() {
  std::vector<Point<>> cells;
  for (int cell = 0; cell < cell_at(0, kRows); ++cell) {
    const Point<> at = point_of<Scalar>(cell);
    if (mark(at) == '.' || mark(at) == 'O') cells.push_back(at);
  }
  return cells;
}

Maze::Maze() {
  const std::vector<Point<>> cells = food_cells();
  pills_ = marked(cells, 'O');
  seeds_ = marked(cells, '.');
  std::vector<std::int32_t> open;
  for (int cell = 0; cell < cell_at(0, kRows); ++cell) {
    if (mark(point_of<Scalar>(cell)) != '#') open.push_back(cell);
  }
  open_count_ = static_cast<int>(open.size());
  open_cells_ = Table<std::int32_t>(open);
  offsets_ = Table<std::int32_t>::of(kMoveCount, [](int move) {
    const Point<> step = moved(Point<>{0, 0}, move);
    return cell_at(step.x, step.y);
  });
  open_moves_ = Table<std::uint32_t>::of(3 * kRows, [](int word) {
    std::uint32_t moves = 0;
    for (int place = 0; place < 8; ++place) {
      moves |= open_moves_at({(8 * (word % 3)) + place, word / 3}) << (4 * place);
    }
    return moves;
  });
  const auto part = [&](std::uint32_t Vantage<Scalar>::* member) {
    return Table<std::uint32_t>::of(cell_at(0, kRows), [&](int cell) {
      return vantage_at(point_of<Scalar>(cell), cells).*member;
    });
  };
  vantages_ = part(&Vantage<Scalar>::packed);
  blocks_ = part(&Vantage<Scalar>::block);
}

char Maze::ground(const Point<>& at, const Food<Scalar>& food) const {
  const Vantage<Scalar> view = vantage<Scalar>(cell_at(at.x, at.y));
  return mark(at) == '#' || (view.window_on(food) & view.underfoot()) != 0 ? mark(at) : ' ';
}

}  // namespace fogbench::pocman
