#pragma once

#include <cstdint>

namespace fogbench {

// What a family of random numbers is for. Separate purposes keep the world's numbers the same
// whatever the solver or the belief draws.
enum class Purpose : std::uint8_t { kLayout, kWorld, kBelief, kSolver };

// The name of a family of random numbers: a node in the tree (seed, purpose, episode, step, ...).
// It has no position, so it can be copied to any thread and replayed at any time.
class Stream {
 public:
  constexpr explicit Stream(std::uint64_t seed) : bits_(scramble(seed + kGoldenGamma)) {}

  static constexpr Stream for_episode(std::uint64_t seed, Purpose purpose, std::uint64_t episode) {
    return Stream(seed).child(static_cast<std::uint64_t>(purpose)).child(episode);
  }

  [[nodiscard]] constexpr Stream child(std::uint64_t index) const {
    return Stream(bits_ + (index * kGoldenGamma));
  }

  // 64 random bits, for instance to seed a Boost.Random engine.
  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }

  // One number in [0, 1).
  [[nodiscard]] constexpr double unit() const { return static_cast<double>(bits_ >> 11) * 0x1p-53; }

 private:
  // The increment and the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
  static constexpr std::uint64_t kGoldenGamma = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t bits_;
};

// A stream read in order, for Boost.Random's distributions.
class StreamEngine {
 public:
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)

  explicit StreamEngine(Stream stream) : stream_(stream) {}
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return stream_.child(drawn_++).bits(); }

 private:
  Stream stream_;
  std::uint64_t drawn_ = 0;
};

}  // namespace fogbench
