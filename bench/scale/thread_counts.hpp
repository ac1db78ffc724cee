#pragma once

#include <string>
#include <vector>

#include "fogbench/bench/study/machine.hpp"

namespace fogbench {

// With more than `threads` threads, the machine brings in something new.
struct Boundary {
  int threads = 0;
  std::string beyond;  // "NUMA node 1", "hyperthreads" or "oversubscribed".

  bool operator==(const Boundary&) const = default;
};

// In ascending order, for threads that fill Machine::cpus from the front.
std::vector<Boundary> boundaries(const Machine& machine);

// The powers of two and the boundaries, up to the usable CPUs; on a small machine, every count.
std::vector<int> default_thread_counts(const Machine& machine);

}  // namespace fogbench
