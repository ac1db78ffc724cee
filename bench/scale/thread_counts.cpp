#include "fogbench/bench/scale/thread_counts.hpp"

#include <algorithm>
#include <set>

#include "fogbench/kernels/team.hpp"

namespace fogbench {

std::vector<Boundary> boundaries(const Machine& machine) {
  std::vector<Boundary> all;
  for (int threads = 1; threads < machine.usable_cpus(); ++threads) {
    const Cpu& next = machine.cpus[threads];
    if (next.sibling > 0) {
      all.push_back({threads, "hyperthreads"});
      break;
    }
    if (next.node != machine.cpus[threads - 1].node) {
      all.push_back({threads, "NUMA node " + std::to_string(next.node)});
    }
  }
  all.push_back({machine.usable_cpus(), "oversubscribed"});
  return all;
}

std::vector<int> default_thread_counts(const Machine& machine) {
  constexpr int kSmallMachine = 6;
  const int most = std::min(machine.usable_cpus(), kMaxThreads);
  std::set<int> counts;
  for (int threads = 1; threads <= most; threads += most <= kSmallMachine ? 1 : threads) {
    counts.insert(threads);
  }
  for (const Boundary& boundary : boundaries(machine)) {
    counts.insert(std::min(boundary.threads, most));
  }
  return {counts.begin(), counts.end()};
}

}  // namespace fogbench
