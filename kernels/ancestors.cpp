#include "fogbench/kernels/ancestors.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "fogbench/kernels/doubles.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/weights.hpp"

namespace fogbench {
namespace {

template <class T>
using BlockArray = std::array<T, kBlockSize + (2 * kRegisterLanes)>;

// Calls visit(first, starts) for each vector of particles.
template <class Weight, class Visit>
void for_each_start(std::span<const Weight> weights, Line line, Visit visit) {
  const HwyTag<double> tag;
  Scan<double, AddVectors> running_sum;
  for (std::size_t first = 0; first < weights.size(); first += kDoubleLanes) {
    const Doubles own = load_as_doubles(&weights[first]);
    const Doubles before = hn::Sub(running_sum(own), own);
    visit(first, hn::MulAdd(before, hn::Set(tag, line.scale), hn::Set(tag, line.origin)));
  }
}

template <class Weight>
void store_whole_starts(std::span<const Weight> weights, Line line, std::int32_t* starts) {
  for_each_start(weights, line,
                 [=](std::size_t first, Doubles at) { store_narrowed(at, starts + first); });
}

template <class L>
Int<L> points_before(const Int<L>& unit, const Real<L>& fraction, Stream stream) {
  const Word<L> random = mix_bits(mix_bits(as_word(unit), 0), stream.bits());
  return select(to_real(as_int(random >> 8)) * 0x1p-24F < fraction, unit + 1, unit);
}

}  // namespace

void whole_starts(std::span<const float> weights, Line line, std::int32_t* starts) {
  store_whole_starts(weights, line, starts);
}

void whole_starts(std::span<const std::int32_t> weights, Line line, std::int32_t* starts) {
  store_whole_starts(weights, line, starts);
}

std::int32_t stratified_start(double position, Stream stream) {
  const auto unit = static_cast<std::int32_t>(position);
  return points_before<Scalar>(unit, static_cast<float>(position - unit), stream);
}

void stratified_starts(std::span<const float> weights, Line line, Stream stream,
                       std::int32_t* starts) {
  alignas(64) BlockArray<float> fractions;
  for_each_start(weights, line, [&](std::size_t first, Doubles at) {
    store_narrowed(at, starts + first);
    store_narrowed(hn::Sub(at, hn::Floor(at)), &fractions[first]);
  });
  for_each_vector(weights.size(), [&](std::size_t first, auto count) {
    store(points_before<Vector>(load<Vector>(starts + first, count),
                                load<Vector>(&fractions[first], count), stream),
          starts + first);
  });
}

void ancestors_from_starts(std::span<std::int32_t> starts, std::size_t first, std::size_t count,
                           Cell* ancestors) {
  // Particles that start too early all mark the first slot, and too late a spare one at the end.
  for (std::size_t index = 0; index < starts.size(); index += kRegisterLanes) {
    store(min(max(load<Vector>(&starts[index]) - first, 0), count), &starts[index]);
  }
  std::fill_n(ancestors, count + kRegisterLanes, 0);
  // A childless particle starts where the next one does, which overwrites its mark.
#pragma GCC unroll 8
  for (std::size_t index = 0; index < starts.size(); ++index) {
    ancestors[static_cast<std::uint32_t>(starts[index])] = static_cast<Cell>(index);
  }
  Scan<Cell, MaxOfVectors> running_max;
  for (std::size_t index = 0; index < count; index += kRegisterLanes) {
    store(by_register<Word<Vector>>(std::ref(running_max), load<Vector>(ancestors + index)),
          ancestors + index);
  }
}

void independent_ancestors(std::span<const float> weights, double sum, Stream stream,
                           std::size_t first, std::size_t count, Cell* ancestors) {
  constexpr int kLineBits = 30;
  alignas(64) BlockArray<std::int32_t> starts;
  whole_starts(weights, {0, (1 << kLineBits) / sum}, starts.data());

  // A guide table (Chen and Asau, 1974) names the particle under each of many evenly spaced points,
  // which leaves each draw a step or two of binary search.
  const std::size_t points = std::bit_ceil(weights.size());
  const int spacing_bits = kLineBits - std::countr_zero(points);
  alignas(64) BlockArray<std::int32_t> coarse_starts;
  for_each_vector(weights.size(), [&](std::size_t index, auto size) {
    const Int<Vector> start = load<Vector>(&starts[index], size);
    store((start + ((1 << spacing_bits) - 1)) >> spacing_bits, &coarse_starts[index]);
  });
  alignas(64) BlockArray<Cell> guide;
  ancestors_from_starts(std::span(coarse_starts).first(weights.size()), 0, points + 1,
                        guide.data());

  using Wide = Simd<2>;
  const Noise noise{stream, static_cast<Cell>(first)};
  for_each_pack<Wide>(count, [&](std::size_t index, std::size_t size) {
    const Int<Wide> point = as_int(Draws<Wide>(noise, index).bits(kLineBits));
    Int<Wide> low = as_int(gather(guide.data(), point >> spacing_bits));
    Int<Wide> high = as_int(gather(guide.data() + 1, point >> spacing_bits));
    while (any(low < high)) {
      const Int<Wide> middle = (low + high + 1) >> 1;
      const Mask<Wide> reached = gather(starts.data(), middle) <= point;
      low = select(reached, middle, low);
      high = select(reached, high, middle - 1);
    }
    store(as_word(low), ancestors + index, size);
  });
}

Split split_weights(std::span<float> weights, double scale, std::int32_t* copies) {
  const HwyTag<double> tag;
  // Rounding must not cost a particle a copy that it is due exactly, as under even weights.
  const Doubles margin = hn::Set(tag, 1e-9);
  Doubles all_copies = hn::Zero(tag);
  Doubles all_residue = hn::Zero(tag);
  for (std::size_t first = 0; first < weights.size(); first += kDoubleLanes) {
    const Doubles due = hn::Mul(load_as_doubles(&weights[first]), hn::Set(tag, scale));
    const Doubles whole = hn::Floor(hn::Add(due, margin));
    const Doubles rest = hn::Max(hn::Sub(due, whole), hn::Zero(tag));
    store_narrowed(whole, copies + first);
    store_narrowed(hn::Floor(hn::Mul(rest, hn::Set(tag, 0x1p40))), &weights[first]);
    all_copies = hn::Add(all_copies, whole);
    all_residue = hn::Add(all_residue, load_as_doubles(&weights[first]));
  }
  return {sum_of_lanes(all_copies), sum_of_lanes(all_residue)};
}

}  // namespace fogbench
