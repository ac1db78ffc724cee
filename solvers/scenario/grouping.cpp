#include "fogbench/solvers/scenario/grouping.hpp"

#include <algorithm>
#include <bit>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::scenario {
namespace {

constexpr Cell kFree = ~Cell{0};
constexpr std::size_t kFewGroups = 3;

// Few enough collisions that the branch on them is well predicted.
std::size_t slots_for(std::size_t keys) { return std::bit_ceil((4 * keys) + 2); }

}  // namespace

void sign(ConstColumns observations, ConstColumns visible, const Cell* terminal, Cell* signatures,
          std::size_t count) {
  for_each_vector(count, [=](std::size_t first, auto size) {
    Word<Vector> signature = 0U;
    if (!observations.empty()) signature = load<Vector>(observations.column(0) + first, size);
    for (std::size_t index = 1; index < observations.width; ++index) {
      signature = signed_with(signature, load<Vector>(observations.column(index) + first, size));
    }
    for (std::size_t index = 0; index < visible.width; ++index) {
      // The offset keeps a signature of 0 from passing a small cell through unmixed.
      signature =
          signed_with(signature + 0x632be5abU, load<Vector>(visible.column(index) + first, size));
    }
    const Mask<Vector> ended = load<Vector>(terminal + first, size) != 0U;
    store(select(ended, kEnded, min(signature, kEnded - 1)), signatures + first, size);
  });
}

Grouping::Grouping(std::size_t most_keys)
    : slots_(slots_for(most_keys)), groups_(most_keys + kWidestLanes), firsts_(most_keys) {}

std::size_t Grouping::group(std::span<const Cell> keys) {
  const std::size_t count = keys.size() < kRegisterLanes ? 0 : group_in_lanes(keys);
  return count > 0 ? count : group_by_hashing(keys);
}

void Grouping::sum(std::span<const float> weights, std::span<float> sums) const {
  if (sums.size() > kFewGroups) {
    std::ranges::fill(sums, 0.0F);
    for (std::size_t lane = 0; lane < weights.size(); ++lane) sums[groups_[lane]] += weights[lane];
    return;
  }
  for (Cell group = 0; group < sums.size(); ++group) {
    Real<Vector> sum = 0.0F;
    for_each_vector(weights.size(), [&](std::size_t first, auto size) {
      const Mask<Vector> joins = lane_index<Vector>() < static_cast<int>(size) &&
                                 load<Vector>(&groups_[first], size) == group;
      sum = select(joins, sum + load<Vector>(&weights[first], size), sum);
    });
    sums[group] = sum_of_lanes(sum);
  }
}

// A pass for each group. Gives up, and returns 0, if there are more than a few.
std::size_t Grouping::group_in_lanes(std::span<const Cell> keys) {
  Cell* const groups = groups_.data();
  std::size_t left = keys.size();
  Cell first = 0;
  for (Cell group = 0; group < kFewGroups; ++group) {
    firsts_[group] = first;
    const Cell wanted = keys[first];
    for_each_vector(keys.size(), [&](std::size_t lane, auto size) {
      const Mask<Vector> joins = lane_index<Vector>() < static_cast<int>(size) &&
                                 load<Vector>(&keys[lane], size) == wanted;
      const Word<Vector> before = group == 0 ? kFree : load<Vector>(groups + lane);
      store(select(joins, group, before), groups + lane);
      left -= count_true(joins);
    });
    if (left == 0) return group + 1;
    while (groups[first] != kFree) ++first;
  }
  return 0;
}

std::size_t Grouping::group_by_hashing(std::span<const Cell> keys) {
  const std::size_t size = slots_for(keys.size());
  const int shift = 32 - std::countr_zero(size);
  std::fill_n(slots_.begin(), size, kFree);
  Cell count = 0;
  for (Cell lane = 0; lane < keys.size(); ++lane) {
    std::size_t slot = (keys[lane] * 0x9e3779b1U) >> shift;
    while (slots_[slot] != kFree && keys[slots_[slot]] != keys[lane]) {
      slot = (slot + 1) & (size - 1);
    }
    const Cell first = std::min(slots_[slot], lane);
    slots_[slot] = first;
    // Written as if the lane began a group, which saves a branch that no predictor could learn.
    firsts_[count] = lane;
    groups_[lane] = count;
    groups_[lane] = groups_[first];
    count += static_cast<Cell>(first == lane);
  }
  return count;
}

}  // namespace fogbench::scenario
