#pragma once

#include <cstddef>
#include <vector>

#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// The states of a Model in the order of its tabular form, which is that of their cells.
class StateRows {
 public:
  // `cells` holds distinct rows of `width` cells, one after another and sorted.
  StateRows(std::size_t width, std::vector<Cell> cells);

  // The tabular form may have one more state, which has no row: the one after the episode's end.
  [[nodiscard]] std::size_t size() const { return cells_.size() / width_; }
  [[nodiscard]] RowView row(std::size_t index) const {
    return RowView(cells_).subspan(index * width_, width_);
  }
  // One lane for each row.
  [[nodiscard]] ConstColumns columns() const { return columns_.view(); }

  // The first row that is not before `prefix`, which may be only a row's visible part.
  [[nodiscard]] std::size_t lower_bound(RowView prefix) const;

  // The index of each lane's state, or size() if it has none.
  void find(ConstColumns states, Cell* indices, std::size_t count) const;

 private:
  // The values of one cell: lowest + (digit << shift), for digits below `count`.
  struct Axis {
    Cell lowest = 0;
    int shift = 0;
    std::size_t count = 0;
  };

  void build_box();
  template <class L>
  auto place_in_box(ConstColumns states, std::size_t first, std::size_t count) const;

  std::size_t width_;
  std::vector<Cell> cells_;
  Buffer columns_;
  // The index of every point in the smallest box around the rows, and last of those outside it.
  // Empty if the box is too large, and then rows are found by bisection.
  std::vector<Cell> box_;
  std::vector<Axis> axes_;
};

}  // namespace fogbench
