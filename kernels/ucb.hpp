#pragma once

// Choosing an action by its upper confidence bound, while other simulations are in flight.
//
// As in WU-UCT (Liu and others, 2020), a simulation in flight counts in the exploration term only:
//   score = mean of finished returns + c × sqrt(ln(visits of the node) / started on this action).
// No made-up return enters a mean, so adding a constant to every return changes no choice.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "fogbench/kernels/lanes.hpp"
#include "fogbench/kernels/shared_lanes.hpp"
#include "fogbench/kernels/tally.hpp"

namespace fogbench {

// The statistics of a node's actions, side by side. Both arrays are read a vector at a time, so
// they must be followed by readable memory.
//
// Until an action has a return, its tally's `mean` says when it opens: it is not chosen before the
// node has had that many visits.
struct Arms {
  const std::uint32_t* started = nullptr;
  const Tally* tallies = nullptr;
  std::size_t count = 0;
};

inline constexpr float kNeverOpens = std::numeric_limits<float>::max();

// sqrt(ln(visits + 1)).
inline float exploration_scale(std::uint32_t visits) {
  return std::sqrt(std::log(static_cast<float>(visits) + 1));
}

// exploration_scale, by table for the young nodes that most choices are made at.
class ExplorationScales {
 public:
  explicit ExplorationScales(float constant) : constant_(constant) {
    for (std::uint32_t visits = 0; visits < table_.size(); ++visits) {
      table_[visits] = constant * exploration_scale(visits);
    }
  }
  float operator()(std::uint32_t visits) const {
    return visits < table_.size() ? table_[visits] : constant_ * exploration_scale(visits);
  }

 private:
  float constant_;
  std::array<float, 4096> table_{};
};

namespace detail {

template <bool Shared>
struct ArmLanes {
  Real<Vector> mean;
  Int<Vector> finished;
  Int<Vector> started;
  Mask<Vector> exists;

  ArmLanes(const Arms& arms, std::size_t first)
      : exists(lane_index<Vector>() < static_cast<int>(arms.count - first)) {
    const HwyTag<std::uint32_t> tag;
    const auto* pairs = reinterpret_cast<const std::uint32_t*>(arms.tallies + first);
    const auto read = [](const std::uint32_t* from, std::ptrdiff_t wanted) {
      return Shared ? load_relaxed(from, wanted) : load<Vector>(from);
    };
    const auto left = static_cast<std::ptrdiff_t>(arms.count - first);
    const auto low = read(pairs, 2 * left).parts[0];
    const auto high =
        read(pairs + kRegisterLanes, (2 * left) - std::ptrdiff_t{kRegisterLanes}).parts[0];
    mean = reinterpret<float>(
        by_register<Word<Vector>>([&] { return hn::ConcatEven(tag, high, low); }));
    finished = as_int(by_register<Word<Vector>>([&] { return hn::ConcatOdd(tag, high, low); }));
    started = max(as_int(read(arms.started + first, left)), finished);
  }
};

// What an action is taken to be worth while its first return is in flight: the same as the others.
template <bool Shared>
[[gnu::noinline]] float typical_mean(Arms arms) {
  float sum = 0;
  std::size_t known = 0;
  for (std::size_t first = 0; first < arms.count; first += kRegisterLanes) {
    const ArmLanes<Shared> lanes(arms, first);
    const Mask<Vector> has_return = lanes.exists && lanes.finished > 0;
    sum += sum_of_lanes(select(has_return, lanes.mean, 0));
    known += count_true(has_return);
  }
  return known == 0 ? 0 : sum / static_cast<float>(known);
}

}  // namespace detail

// The open action of greatest score. Untried actions come first, in an order that `random` sets.
// `bonus` is c × exploration_scale(visits). At least one action must be open.
// Shared says that other threads may be writing the statistics, and OneVector that they fit in one.
template <bool Shared = false, bool OneVector = false>
std::uint32_t choose_arm(const Arms& arms, std::uint32_t visits, float bonus,
                         std::uint64_t random) {
  constexpr std::uint32_t kLaneBits = kRegisterLanes - 1;
  constexpr std::uint32_t kHugeFloat = 0x7e000000;
  float best = -std::numeric_limits<float>::infinity();
  std::size_t best_first = 0;
  float typical = 0;
  bool has_typical = false;
  // Among very many actions, the scan starts anywhere and ends at the first untried ones.
  const bool wide = !OneVector && arms.count > 128;
  const std::size_t vectors = OneVector ? 1 : (arms.count + kLaneBits) / kRegisterLanes;
  std::size_t first = wide ? (((random >> 32) * vectors) >> 32) * kRegisterLanes : 0;
  for (std::size_t left = vectors; left-- > 0; first += kRegisterLanes) {
    if (wide && first >= arms.count) first = 0;
    const detail::ArmLanes<Shared> lanes(arms, first);
    const Mask<Vector> untried = lanes.started == 0;
    const Mask<Vector> open = lanes.exists && !(untried && lanes.mean > static_cast<float>(visits));
    if (wide && !any(open)) continue;
    const Mask<Vector> pending = lanes.exists && lanes.finished == 0 && !untried;
    if (any(pending) && !has_typical) [[unlikely]] {
      typical = detail::typical_mean<Shared>(arms);
      has_typical = true;
    }
    const Real<Vector> inverse_root = by_register<Real<Vector>>(
        [](auto count) { return hn::ApproximateReciprocalSqrt(count); }, to_real(lanes.started));
    const Real<Vector> bound = select(pending, typical, lanes.mean) + inverse_root * bonus;

    const Word<Vector> lane = as_word(lane_index<Vector>());
    const Word<Vector> shuffled =
        ((lane + first) ^ (random >> 32)) * static_cast<std::uint32_t>(random | 1U);
    const Word<Vector> score = select(untried, (shuffled >> 9) | kHugeFloat, as_word(bound));
    // The lane's number rides in the lowest bits of its score, so one maximum finds both.
    const float top =
        largest_lane(select(open, reinterpret<float>((score & ~kLaneBits) | lane), -kNeverOpens));
    if constexpr (OneVector) return as_word(top) & kLaneBits;
    best_first = top > best ? first : best_first;
    best = std::max(top, best);
    if (wide && top >= std::bit_cast<float>(kHugeFloat)) break;
  }
  return static_cast<std::uint32_t>(best_first) + (as_word(best) & kLaneBits);
}

}  // namespace fogbench
