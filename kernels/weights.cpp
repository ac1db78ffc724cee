#include "fogbench/kernels/weights.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/kernels/doubles.hpp"
#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/prefetch.hpp"

namespace fogbench {
namespace {

using Reals = Real<Vector>;

// floor(2^40 × e^gap) for a gap of at most 0. Knowing the range halves the cost of a general exp.
Reals whole_weight(const Reals& gap) {
  // 2^x on [-1/2, 1/2], by its Taylor series.
  constexpr std::array kPowerOfTwo = {1.5403530e-4F, 1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F,
                                      0.24022651F,   0.69314718F,   1.0F};
  constexpr float kRounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
  const Reals exponent = max(gap * std::numbers::log2e_v<float>, -42.0F);
  const Reals rounded = exponent + kRounder;
  const Reals mantissa = polynomial<Reals>(exponent - (rounded - kRounder), kPowerOfTwo);
  return floor(reinterpret<float>(as_int(mantissa) + ((as_int(rounded) + 40) << 23)));
}

}  // namespace

double TotalWeight::scale_of(const BlockWeight& block) const {
  if (!block.alive()) return 0;
  return block.log_max == log_max ? 1 : std::exp(static_cast<double>(block.log_max) - log_max);
}

void combine_log_weights(std::span<float> terms, const float* earlier, float offset,
                         const Cell* excluded) {
  constexpr float kHeaviest = 1e30F;  // Stands in for an infinite density.
  for_each_vector(terms.size(), [=](std::size_t first, auto count) {
    Reals sum = min(load<Vector>(&terms[first], count), kHeaviest);
    const Mask<Vector> counts = load<Vector>(&terms[first], count) > -kInfinity &&
                                load<Vector>(excluded + first, count) == 0U;
    if (earlier != nullptr) sum += load<Vector>(earlier + first, count) - offset;
    store(select(counts, sum, -kInfinity), &terms[first], count);
  });
}

void whole_weights(std::span<const float> log_weights, const BlockWeight& block, float* out) {
  const float log_max = block.log_max;
  for_each_vector(log_weights.size(), [=](std::size_t first, auto count) {
    // There is time to spare here for fetching the next block.
    prefetch(log_weights.data() + first + kBlockSize);
    const Reals weights = whole_weight(load<Vector>(&log_weights[first], count) - log_max);
    store(count == kRegisterLanes ? weights : select(lane_index<Vector>() < +count, weights, 0),
          out + first);
  });
}

BlockWeight weigh_block(std::span<const float> log_weights) {
  Reals heaviest = -kInfinity;
  for_each_vector(log_weights.size(), [&](std::size_t first, auto count) {
    heaviest = max(heaviest, load<Vector>(&log_weights[first], count));
  });
  BlockWeight block{.log_max = largest_lane(heaviest)};
  if (block.log_max == -kInfinity) return block;

  alignas(64) std::array<float, kBlockSize> weights;
  whole_weights(log_weights, block, weights.data());
  Doubles low = hn::Zero(HwyTag<double>());
  Doubles high = low;
  Reals squares = 0;
  for (std::size_t first = 0; first < log_weights.size(); first += kRegisterLanes) {
    low = hn::Add(low, load_as_doubles(&weights[first]));
    high = hn::Add(high, load_as_doubles(&weights[first + kDoubleLanes]));
    squares += load<Vector>(&weights[first]) * load<Vector>(&weights[first]);
  }
  block.sum = sum_of_lanes(hn::Add(low, high));
  block.sum_of_squares = sum_of_lanes(squares);
  return block;
}

TotalWeight total_weight(std::span<const BlockWeight> blocks) {
  TotalWeight total;
  for (const BlockWeight& block : blocks) total.log_max = std::max(total.log_max, block.log_max);
  double squares = 0;
  for (const BlockWeight& block : blocks) {
    const double scale = total.scale_of(block);
    total.sum += scale * block.sum;
    squares += scale * scale * block.sum_of_squares;
  }
  if (total.sum > 0) total.effective_size = total.sum * total.sum / squares;
  return total;
}

}  // namespace fogbench
