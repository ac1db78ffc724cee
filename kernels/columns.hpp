#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace fogbench {

// Every value in a batch is made of 32-bit cells; a cell holds an integer's or a float's bits.
using Cell = std::uint32_t;

// One state, action, observation or history, cell after cell.
using Row = std::vector<Cell>;
using RowView = std::span<const Cell>;

// A view of a batch as a structure of arrays: `width` columns, `stride` cells apart.
// A view needs no alignment or padding, and no call touches a lane past the count it is given.
template <class T>
struct ColumnsView {
  T* data = nullptr;
  std::size_t stride = 0;
  std::size_t width = 0;
  bool shared = false;  // Read-only views: one row stands for every lane.

  [[nodiscard]] T* column(std::size_t index) const { return data + (index * stride); }
  [[nodiscard]] T& at(std::size_t index, std::size_t lane) const {
    return column(index)[shared ? 0 : lane];
  }
  [[nodiscard]] bool empty() const { return width == 0; }

  // The same columns, starting at `lane`.
  [[nodiscard]] ColumnsView from(std::size_t lane) const {
    return {shared || empty() ? data : data + lane, stride, width, shared};
  }
  // `count` of the columns, starting with column `first`.
  [[nodiscard]] ColumnsView slice(std::size_t first, std::size_t count) const {
    return {column(first), stride, count, shared};
  }
  [[nodiscard]] Row row(std::size_t lane) const {
    Row cells(width);
    for (std::size_t index = 0; index < width; ++index) cells[index] = at(index, lane);
    return cells;
  }

  // NOLINTNEXTLINE(google-explicit-constructor): adds const, as a pointer does.
  operator ColumnsView<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, stride, width, shared};
  }
};

using Columns = ColumnsView<Cell>;
using ConstColumns = ColumnsView<const Cell>;
using RealColumns = ColumnsView<float>;

// A row as a batch of one lane.
inline Columns single(std::span<Cell> row) { return {row.data(), 1, row.size()}; }
inline RealColumns single(std::span<float> row) { return {row.data(), 1, row.size()}; }

// A row as the value of every lane.
inline ConstColumns repeated(RowView row) { return {row.data(), 1, row.size(), true}; }

// Copies `count` lanes; `from` may be a repeated row.
void copy_lanes(ConstColumns from, Columns to, std::size_t count);

// to[lane] = from[indices[lane]]. `from` has `available` lanes, and does not overlap `to`.
void gather_lanes(ConstColumns from, std::size_t available, std::span<const Cell> indices,
                  Columns to);

// Packs the lanes whose flag equals `wanted` at the start of `to`, in order, and counts them.
// `to` may be `from`. Unlike other calls it may overwrite up to kWidestLanes lanes past that count.
std::size_t pack_lanes(ConstColumns from, std::span<const Cell> flags, Cell wanted, Columns to);

// No SIMD target has more 32-bit lanes in a register.
inline constexpr std::size_t kWidestLanes = 16;

// Allocates on cache-line boundaries, so that vector accesses do not straddle two lines.
template <class T>
struct LineAllocator {
  using value_type = T;
  static constexpr std::align_val_t kLine{64};

  LineAllocator() = default;
  template <class Other>
  explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), kLine));
  }
  void deallocate(T* pointer, std::size_t /*count*/) { ::operator delete(pointer, kLine); }
  bool operator==(const LineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, LineAllocator<T>>;

// Zero-filled storage for columns.
template <class T>
class ColumnsBuffer {
 public:
  ColumnsBuffer() = default;
  ColumnsBuffer(std::size_t width, std::size_t lanes)
      : stride_(stride_for(width, lanes)), width_(width), cells_(stride_ * width) {}

  [[nodiscard]] ColumnsView<T> view() { return {cells_.data(), stride_, width_}; }
  [[nodiscard]] ColumnsView<const T> view() const { return {cells_.data(), stride_, width_}; }
  [[nodiscard]] std::size_t bytes() const { return cells_.size() * sizeof(T); }

 private:
  // An odd number of cache lines keeps one lane's cells out of one cache set.
  static std::size_t stride_for(std::size_t width, std::size_t lanes) {
    const std::size_t lines = (lanes + kWidestLanes - 1) / kWidestLanes;
    return (width > 1 ? lines | 1U : lines) * kWidestLanes;
  }

  std::size_t stride_ = 0;
  std::size_t width_ = 0;
  AlignedVector<T> cells_;
};

using Buffer = ColumnsBuffer<Cell>;
using RealBuffer = ColumnsBuffer<float>;

}  // namespace fogbench
