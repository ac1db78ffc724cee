#include "fogbench/kernels/columns.hpp"

#include <algorithm>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

static_assert(kRegisterLanes <= kWidestLanes);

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
  for_each_pack<Vector>(flags.size(), [&](std::size_t first, std::size_t count) {
    const Mask<Vector> keep =
        load<Vector>(&flags[first], count) == wanted && lane_index<Vector>() < count;
    if (!any(keep)) return;
    const auto mask = hn::RebindMask(tag, keep.parts[0]);
    for (std::size_t index = 0; index < from.width; ++index) {
      const Word<Vector> cells = load<Vector>(from.column(index) + first, count);
      hn::StoreU(hn::Compress(cells.parts[0], mask), tag, to.column(index) + packed);
    }
    packed += count_true(keep);
  });
  return packed;
}

}  // namespace fogbench
