#pragma once

#include <cstddef>
#include <cstdint>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

// A relaxed atomic load for each of the first `wanted` lanes, from words that other threads write
// atomically. Each lane is a value that its word really held; together they are no snapshot. The
// other lanes are unspecified, and their memory must be readable.
//
// C++ has no such operation, and sixteen scalar loads cost tree-parallel search a sixth of its
// speed. On x86-64 a vector load never splits an aligned word, so one instruction does it. It is
// written in assembly because the compiler may assume that nobody writes what a plain load reads.
// ThreadSanitizer cannot see into assembly, so it gets the portable form, as other processors do.
inline Word<Vector> load_relaxed(const std::uint32_t* from,
                                 [[maybe_unused]] std::ptrdiff_t wanted) {
#if defined(__AVX2__) && !defined(__SANITIZE_THREAD__)
  using Memory = const std::uint32_t[kRegisterLanes];
  Word<Vector> words;
  asm volatile("vmovups %1, %0" : "=v"(words.parts[0].raw) : "m"(*reinterpret_cast<Memory*>(from)));
  return words;
#else
  std::array<std::uint32_t, kRegisterLanes> words{};
  for (std::ptrdiff_t lane = 0; lane < std::min(wanted, std::ssize(words)); ++lane) {
    words[lane] = __atomic_load_n(from + lane, __ATOMIC_RELAXED);
  }
  return load<Vector>(words.data());
#endif
}

}  // namespace fogbench
