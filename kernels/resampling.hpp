#pragma once

// Resampling without locks. A short serial pass over the blocks' weights gives each block its own
// range of the offspring. Threads then fill those ranges independently, so the result is the same
// at any thread count.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "fogbench/kernels/stream.hpp"
#include "fogbench/kernels/team.hpp"
#include "fogbench/kernels/weights.hpp"

namespace fogbench {

// All four are unbiased. Douc, Cappé and Moulines (2005) compare them.
enum class Resampler : std::uint8_t { kSystematic, kStratified, kResidual, kMultinomial };
inline constexpr std::array<std::string_view, 4> kResamplerNames = {"systematic", "stratified",
                                                                    "residual", "multinomial"};

inline constexpr std::size_t kMaxParticles = 200'000'000;

struct Weights {
  std::span<const float> logs;
  std::span<const BlockWeight> blocks;  // At least one is alive.
};

// Offspring `first`, `first` + 1, ... descend from these particles of `block`.
struct Brood {
  std::size_t block = 0;
  std::size_t first = 0;
  std::span<const Cell> ancestors;  // Counted from the start of the block.
};

// Draws `offspring` ancestors and hands each to `adopt` once, from several threads at a time.
// A particle of weight 0 is never drawn.
void resample(Resampler resampler, const Weights& weights, std::size_t offspring, Stream stream,
              Team& team, const std::function<void(const Brood&)>& adopt);

}  // namespace fogbench
