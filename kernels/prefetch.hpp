#pragma once

namespace fogbench {

// GCC takes a function that only prefetches to have no effect, and may drop calls to it. The empty
// assembly statement prevents that.

inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

inline void prefetch_to_write(const void* address) {
  __builtin_prefetch(address, 1);
  asm volatile("");
}

}  // namespace fogbench
