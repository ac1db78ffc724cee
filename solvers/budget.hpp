#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace fogbench {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// What one decision may spend, over all its threads.
struct Budget {
  enum class Kind : std::uint8_t { kSeconds, kSimulations, kSteps };

  // Visit counts are 32-bit, with room left for simulations in flight.
  static constexpr std::uint64_t kMaxSimulations = 2'000'000'000;

  Kind kind = Kind::kSeconds;
  double amount = 0;

  // Reads "250us", "10ms", "1s", "5min", "65536sims" or "1e6steps"; throws a UsageError.
  static Budget parse(std::string_view text);
  // One spelling for each budget, which parse accepts.
  [[nodiscard]] std::string text() const;

  [[nodiscard]] bool counted() const { return kind != Kind::kSeconds; }
  // When a decision that began at `start` must end; never, if the budget is counted.
  [[nodiscard]] Clock::time_point deadline(Clock::time_point start) const {
    if (counted()) return Clock::time_point::max();
    return start +
           std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(amount));
  }
  bool operator==(const Budget&) const = default;
};

}  // namespace fogbench
