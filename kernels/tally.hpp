#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "fogbench/kernels/stream.hpp"

namespace fogbench {

// A count of returns and their mean, in eight bytes, so that one atomic operation covers both.
struct alignas(8) Tally {
  float mean = 0;  // Has no meaning while the count is 0.
  std::uint32_t count = 0;

  // With `added` more returns whose sum is `sum`.
  //
  // After millions of returns, one more moves the mean by less than a float can show, and rounding
  // to nearest would freeze it. So the mean is rounded up or down in proportion to what is cut
  // off, by a hash of the count: it stays unbiased, and repeatable.
  [[nodiscard]] Tally plus(double sum, std::uint32_t added) const {
    constexpr std::uint64_t kCutOff = (std::uint64_t{1} << 29) - 1;
    const std::uint32_t total = count + added;
    // A mask, as a branch on the first return would often be mispredicted.
    const auto before =
        std::bit_cast<float>(std::bit_cast<std::uint32_t>(mean) & -std::uint32_t{count != 0});
    if (total < 4096) [[likely]] {  // So few that plain floats will do.
      const float excess = static_cast<float>(sum) - (before * static_cast<float>(added));
      return {before + (excess / static_cast<float>(total)), total};
    }
    const double exact = before + ((sum - (double{before} * added)) * (1.0 / total));
    const std::uint64_t dither = Stream(total).bits() & kCutOff;
    const auto rounded = (std::bit_cast<std::uint64_t>(exact) + dither) & ~kCutOff;
    return {static_cast<float>(std::bit_cast<double>(rounded)), total};
  }
};
static_assert(sizeof(Tally) == 8 && std::atomic_ref<Tally>::is_always_lock_free);

// Adds to a tally that other threads add to, and returns how many attempts were lost to them.
// Lock-free: an attempt fails only because another succeeded. It orders no other memory.
inline std::uint32_t add_shared(Tally& shared, double sum, std::uint32_t added) {
  const std::atomic_ref tally(shared);
  std::uint32_t failures = 0;
  Tally seen = tally.load(std::memory_order_relaxed);
  while (!tally.compare_exchange_strong(seen, seen.plus(sum, added), std::memory_order_relaxed)) {
    ++failures;
  }
  return failures;
}

}  // namespace fogbench
