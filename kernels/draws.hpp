#pragma once

#include <cstdint>

#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/noise.hpp"

namespace fogbench {

// A permutation of 32-bit words in which every input bit affects every output bit, chosen from a
// family by `salt`. The multipliers are those of Wellons's "lowbias32".
template <class T>
T mix_bits(T x, std::uint64_t salt) {
  x ^= static_cast<std::uint32_t>(salt);
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15) ^ static_cast<std::uint32_t>(salt >> 32)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

// The named distributions through which rules draw. The n-th draw of a lane is a hash of
// (stream, n, the lane's key): there is no generator state to store or to share.
template <class L = Scalar>
class Draws {
 public:
  // For lanes `first` to `first + count - 1` of a batch.
  explicit Draws(const Noise& noise, std::size_t first = 0, std::size_t count = L::kLanes)
      : key_(mix_bits(keys_of(noise, first, count), 0)),
        stream_(noise.stream),
        script_(noise.script) {}

  // The same lanes on another stream.
  [[nodiscard]] Draws on(Stream stream) const {
    Draws other = *this;
    other.stream_ = stream;
    other.drawn_ = 0;
    return other;
  }

  // `probability` is a number or a Real<L>.
  Mask<L> bernoulli(const auto& probability) {
    if constexpr (kScriptable) {
      if (script_ != nullptr) return script_->bernoulli(probability);
    }
    return unit() < static_cast<Real<L>>(probability);
  }

  // Uniform on 0 to count - 1.
  Int<L> choice(const Int<L>& count) {
    if constexpr (kScriptable) {
      if (script_ != nullptr) return script_->choice(count);
    }
    return as_int(multiply_high(next(), as_word(count)));
  }

  // `count` fair bits, from 0 to 32, in the low end of a word.
  Word<L> bits(int count = 32) {
    if constexpr (kScriptable) {
      if (script_ != nullptr) {
        std::uint32_t word = 0;
        for (int bit = 0; bit < count; ++bit) word |= script_->bernoulli(0.5) ? 1U << bit : 0U;
        return word;
      }
    }
    return next() & static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
  }

  // In [0, 1), at a spacing of 2^-24.
  Real<L> uniform() {
    note_continuous();
    return unit();
  }
  Real<L> uniform(const Real<L>& low, const Real<L>& high) {
    return low + (high - low) * uniform();
  }

  // The tails are cut at 5.4 deviations, beyond which lies 6e-8 of the mass.
  Real<L> normal() {
    note_continuous();
    return normal_quantile<Real<L>>(to_real((as_int(next()) >> 7) | 1) * 0x1p-24F);
  }
  Real<L> normal(const Real<L>& mean, const Real<L>& deviation) {
    return mean + deviation * normal();
  }

 private:
  static constexpr bool kScriptable = L::kLanes == 1;

  static Word<L> keys_of(const Noise& noise, std::size_t first, std::size_t count) {
    if (noise.keys != nullptr) return load<L>(noise.keys + first, count);
    return as_word(lane_index<L>()) + static_cast<Cell>(noise.first_key + first);
  }

  Word<L> next() { return mix_bits(key_, stream_.child(drawn_++).bits()); }
  Real<L> unit() { return to_real(as_int(next() >> 8)) * 0x1p-24F; }

  void note_continuous() {
    if constexpr (kScriptable) {
      if (script_ != nullptr) script_->continuous();
    }
  }

  Word<L> key_;
  Stream stream_;
  std::uint64_t drawn_ = 0;
  DrawScript* script_;
};

}  // namespace fogbench
