#include "fogbench/kernels/columns.hpp"

#include <algorithm>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

static_assert(kRegisterLanes <= kWidestLanes);

namespace {

// The shuffle that brings the lanes of `keep` to the front.
auto kept_first(const Mask<Vector>& keep) {
  const HwyTag<Cell> tag;
  const auto mask = hn::RebindMask(tag, keep.parts[0]);
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0 has such a table too, but GCC copies it to the stack at every call.
  static constexpr auto kOrders = [] {
    std::array<Cell, 256> orders{};  // By mask: a lane's number in each four bits.
    for (Cell bits = 0; bits < orders.size(); ++bits) {
      for (Cell lane = 8; lane-- > 0;) {
        if (((bits >> lane) & 1U) != 0) orders[bits] = (orders[bits] << 4) | lane;
      }
    }
    return orders;
  }();
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(tag, mask, bits.data());
  const Word<Vector> order = Word<Vector>(kOrders[bits[0]]) >> as_word(lane_index<Vector>() << 2);
  return hn::IndicesFromVec(tag, (order & 7U).parts[0]);
#else
  return hn::IndicesFromVec(tag, hn::Compress(hn::Iota(tag, 0), mask));
#endif
}

}  // namespace

void copy_lanes(ConstColumns from, Columns to, std::size_t count) {
  for (std::size_t index = 0; index < from.width; ++index) {
    if (from.shared) {
      std::fill_n(to.column(index), count, *from.column(index));
    } else {
      std::copy_n(from.column(index), count, to.column(index));
    }
  }
}

void gather_lanes(ConstColumns from, std::size_t available, std::span<const Cell> indices,
                  Columns to) {
  constexpr std::size_t kWindow = 2 * kRegisterLanes;
  const HwyTag<Cell> tag;
  for_each_pack<Vector>(indices.size(), [&](std::size_t first, std::size_t count) {
    const Word<Vector> wanted = load<Vector>(&indices[first], count);
    const Cell start = indices[first];
    const Word<Vector> offset = wanted - start;
    if (start + kWindow > available || any(offset >= kWindow)) {
      for (std::size_t index = 0; index < from.width; ++index) {
        store(gather(from.column(index), as_int(wanted)), to.column(index) + first, count);
      }
      return;
    }
    // Sorted indices mostly lie close together, and two shuffles cost far less than a gather.
    const auto lanes = hn::IndicesFromVec(tag, (offset & (kRegisterLanes - 1)).parts[0]);
    const auto shuffled = [&](const Cell* window) {
      return by_register<Word<Vector>>(
          [&] { return hn::TableLookupLanes(hn::LoadU(tag, window), lanes); });
    };
    for (std::size_t index = 0; index < from.width; ++index) {
      const Cell* window = from.column(index) + start;
      store(select(offset < kRegisterLanes, shuffled(window), shuffled(window + kRegisterLanes)),
            to.column(index) + first, count);
    }
  });
}

std::size_t pack_lanes(ConstColumns from, std::span<const Cell> flags, Cell wanted, Columns to) {
  const HwyTag<Cell> tag;
  std::size_t packed = 0;
  for_each_vector(flags.size(), [&](std::size_t first, auto count) {
    const Mask<Vector> keep = load<Vector>(&flags[first], count) == wanted &&
                              lane_index<Vector>() < static_cast<int>(count);
    const std::size_t kept = count_true(keep);
    const bool in_place = from.data == to.data && packed == first && kept == count;
    if (kept > 0 && !in_place) {
      const auto order = kept_first(keep);
      for (std::size_t index = 0; index < from.width; ++index) {
        const Word<Vector> cells = load<Vector>(from.column(index) + first, count);
        hn::StoreU(hn::TableLookupLanes(cells.parts[0], order), tag, to.column(index) + packed);
      }
    }
    packed += kept;
  });
  return packed;
}

}  // namespace fogbench
