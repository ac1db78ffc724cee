#pragma once

// Moves records between columns and registers. In lanes a record is a struct whose leaves are all
// Int<L>, Word<L> or Real<L>, and each leaf is one column. On one value it may be any trivially
// copyable struct, and its bytes are cut into cells.

#include <array>
#include <bit>
#include <cstring>
#include <type_traits>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

// An array of which only the first few values are in use: as many as there are columns.
template <class T, std::size_t Capacity>
struct UpTo : std::array<T, Capacity> {
  static constexpr bool kPartlyUsed = true;
};

// The columns that a record takes, at most.
template <class Record, class L>
inline constexpr std::size_t kRecordWidth =
    std::is_empty_v<Record> ? 0 : (sizeof(Record) + sizeof(Word<L>) - 1) / sizeof(Word<L>);

namespace detail {

// Calls visit(column, offset, bytes) for each piece of a record.
template <class Record, class L, class Visit>
void for_each_leaf(std::size_t columns, Visit visit) {
  constexpr std::size_t kLeaf = sizeof(Word<L>);
  if constexpr (requires { Record::kPartlyUsed; }) {
    for (std::size_t index = 0; index < columns; ++index) visit(index, index * kLeaf, kLeaf);
  } else {
    // Constant offsets let the compiler keep the record in registers.
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (visit(Index, Index * kLeaf, std::min(kLeaf, sizeof(Record) - (Index * kLeaf))), ...);
    }(std::make_index_sequence<kRecordWidth<Record, L>>());
  }
}

// memcpy for one leaf. In lanes it moves whole registers, which the optimiser sees through.
template <class L>
void copy_leaf(void* to, const void* from, std::size_t bytes) {
  if constexpr (L::kLanes == 1) {
    std::memcpy(to, from, bytes);
  } else {
    using Register [[gnu::vector_size(kRegisterLanes * sizeof(Cell)), gnu::may_alias]] = long long;
#pragma GCC unroll 4
    for (std::size_t part = 0; part < Word<L>::kRegisters; ++part) {
      static_cast<Register*>(to)[part] = static_cast<const Register*>(from)[part];
    }
  }
}

}  // namespace detail

// Reads lanes `first` to `first + count - 1`.
template <class Record, class L>
Record load_record(const ConstColumns& from, std::size_t first, std::size_t count) {
  static_assert(std::is_trivially_copyable_v<Record>, "a record must be trivially copyable");
  Record record;
  detail::for_each_leaf<Record, L>(from.width, [&](auto index, auto offset, auto bytes) {
    const Cell* column = from.column(index);
    const Word<L> leaf = from.shared ? Word<L>(*column) : load<L>(column + first, count);
    detail::copy_leaf<L>(reinterpret_cast<char*>(&record) + offset, &leaf, bytes);
  });
  return record;
}

template <class L, class Record, class T>
void store_record(const Record& record, const ColumnsView<T>& to, std::size_t first,
                  std::size_t count) {
  detail::for_each_leaf<Record, L>(to.width, [&](auto index, auto offset, auto bytes) {
    typename L::template Of<T> leaf = 0;
    detail::copy_leaf<L>(&leaf, reinterpret_cast<const char*>(&record) + offset, bytes);
    store(leaf, to.column(index) + first, count);
  });
}

}  // namespace fogbench
