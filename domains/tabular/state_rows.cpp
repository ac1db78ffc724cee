#include "fogbench/domains/tabular/state_rows.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

StateRows::StateRows(std::size_t width, std::vector<Cell> cells)
    : width_(width), cells_(std::move(cells)), columns_(width, size()) {
  for (std::size_t index = 0; index < size(); ++index) {
    for (std::size_t cell = 0; cell < width; ++cell)
      columns_.view().at(cell, index) = row(index)[cell];
  }
  build_box();
}

template <class L>
auto StateRows::place_in_box(ConstColumns states, std::size_t first, std::size_t count) const {
  Word<L> place = 0U;
  Word<L> stray = 0U;  // Not zero outside the box.
  for (std::size_t cell = 0; cell < width_; ++cell) {
    const Axis& axis = axes_[cell];
    const Cell* column = states.column(cell);
    const Word<L> offset =
        (states.shared ? Word<L>(*column) : load<L>(column + first, count)) - axis.lowest;
    const Word<L> digit = min(offset >> axis.shift, static_cast<Cell>(axis.count - 1));
    stray = stray | (offset ^ (digit << axis.shift));
    place = (place * static_cast<Cell>(axis.count)) + digit;
  }
  return as_int(select(stray == 0U, place, static_cast<Cell>(box_.size() - 1)));
}

void StateRows::build_box() {
  const auto largest_box = static_cast<double>(std::max<std::size_t>(size(), 1 << 22));
  double points = 1;
  for (std::size_t cell = 0; cell < width_; ++cell) {
    // As signed numbers, a range such as -60 to 60 is short.
    const auto values = std::span(columns().column(cell), size()) |
                        std::views::transform(std::bit_cast<std::int32_t, Cell>);
    const auto lowest = static_cast<Cell>(std::ranges::min(values));
    Cell used_bits = 0;
    for (const std::int32_t value : values) used_bits |= static_cast<Cell>(value) - lowest;
    const int shift = std::countr_zero(used_bits) % 32;
    const Cell last = (static_cast<Cell>(std::ranges::max(values)) - lowest) >> shift;
    axes_.push_back({lowest, shift, std::size_t{last} + 1});
    points *= last + 1.0;
  }
  if (points > largest_box) return;
  box_.assign(static_cast<std::size_t>(points) + 1, static_cast<Cell>(size()));
  for (Cell index = 0; index < size(); ++index)
    box_[place_in_box<Scalar>(columns(), index, 1)] = index;
}

std::size_t StateRows::lower_bound(RowView prefix) const {
  const auto indices = std::views::iota(Cell{0}, static_cast<Cell>(size()));
  const auto is_before = [&](Cell index) {
    return std::ranges::lexicographical_compare(row(index), prefix);
  };
  return std::ranges::partition_point(indices, is_before) - indices.begin();
}

void StateRows::find(ConstColumns states, Cell* indices, std::size_t count) const {
  if (!box_.empty()) {
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      store(gather(box_.data(), place_in_box<Vector>(states, first, lanes)), indices + first,
            lanes);
    });
    return;
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    const Row state = states.row(lane);
    const std::size_t index = lower_bound(state);
    indices[lane] = index < size() && std::ranges::equal(row(index), state) ? index : size();
  }
}

}  // namespace fogbench
