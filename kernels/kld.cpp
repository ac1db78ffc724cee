#include "fogbench/kernels/kld.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <boost/math/distributions/normal.hpp>
#include <cmath>
#include <utility>

#include "fogbench/kernels/stream.hpp"

namespace fogbench {

double kld_particles(std::size_t occupied_bins, double error, double confidence) {
  // Wilson and Hilferty's approximation to the chi-square quantile.
  const auto freedom = static_cast<double>(std::max<std::size_t>(occupied_bins, 2) - 1);
  const double variance = 2 / (9 * freedom);
  const double deviations = boost::math::quantile(boost::math::normal(), confidence);
  return freedom / (2 * error) * std::pow(1 - variance + (deviations * std::sqrt(variance)), 3);
}

BinCounter::BinCounter(std::size_t particles) : words_(std::bit_ceil(particles)) {}

void BinCounter::add(std::span<const Cell> bins) {
  for (const Cell bin : bins) {
    const std::uint64_t hash = Stream(bin).bits();
    const std::atomic_ref word(words_[(hash >> 5) & (words_.size() - 1)]);
    const std::uint32_t bit = 1U << (hash & 31);
    // Most bins are marked already, and a load leaves the cache line shared.
    if ((word.load(std::memory_order_relaxed) & bit) == 0) {
      word.fetch_or(bit, std::memory_order_relaxed);
    }
  }
}

std::size_t BinCounter::take() {
  std::size_t count = 0;
  for (std::uint32_t& word : words_) count += std::popcount(std::exchange(word, 0));
  return count;
}

}  // namespace fogbench
