#pragma once

#include <algorithm>
#include <span>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

// A constant array of 32-bit values that lanes can index. Small tables are read by register
// shuffles, several times faster than a gather, so prefer two small tables to one large one.
//
// An index out of range gives an unspecified value but is safe, as rules without branches look
// things up for lanes that will not use the answer.
template <class T>
class Table {
 public:
  Table() : Table(std::span<const T>()) {}
  explicit Table(std::span<const T> values)
      : last_(static_cast<std::uint32_t>(std::max<std::size_t>(values.size(), 1) - 1)),
        values_(std::max(values.size(), kMostShuffled)) {
    std::ranges::copy(values, values_.begin());
  }

  // The table of entry(0) to entry(size - 1).
  template <class Entry>
  static Table of(int size, Entry entry) {
    AlignedVector<T> values(size);
    for (int index = 0; index < size; ++index) values[index] = static_cast<T>(entry(index));
    return Table(values);
  }

  T operator[](std::int32_t index) const { return values_[min(as_word(index), last_)]; }

  template <std::size_t R>
  Pack<T, R> operator[](const Pack<std::int32_t, R>& index) const {
    if (last_ < kRegisterLanes) return shuffle<1>(0, index);
    if (last_ < 2 * kRegisterLanes) return shuffle<2>(0, index);
    if (last_ < kMostShuffled) return shuffle<4>(0, index);
    return gather(values_.data(), as_int(min(as_word(index), last_)));
  }

 private:
  static constexpr std::size_t kMostShuffled = 4 * kRegisterLanes;

  // Looks among the `Span` registers of values that start with register `first`.
  template <std::size_t Span, std::size_t R>
  [[nodiscard]] Pack<T, R> shuffle(std::size_t first, const Pack<std::int32_t, R>& index) const {
    if constexpr (Span == 1) {
      const auto values = hn::Load(HwyTag<T>(), values_.data() + (first * kRegisterLanes));
      const auto pick = [&](auto lanes) {
        return hn::TableLookupLanes(values, hn::IndicesFromVec(HwyTag<T>(), lanes));
      };
      return by_register<Pack<T, R>>(pick, index & (kRegisterLanes - 1));
    } else {
      constexpr std::size_t kHalf = Span / 2;
      return select((index & (kHalf * kRegisterLanes)) == 0, shuffle<kHalf>(first, index),
                    shuffle<kHalf>(first + kHalf, index));
    }
  }

  std::uint32_t last_;
  AlignedVector<T> values_;
};

}  // namespace fogbench
