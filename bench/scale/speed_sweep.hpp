#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

inline constexpr double kLeastTimedSeconds = 0.1;  // Shorter timings are mostly noise.

// Some work, timed after a warm-up.
struct Timing {
  double work = 0;
  double seconds = 0;
  int threads_used = 1;
  Effort effort = {};
};

struct Workload {
  std::string family;  // A family's workloads do the same job, and so share a serial baseline.
  std::string name;
  std::string unit;  // Of the work.
  std::int64_t size = 0;
  bool serial_only = false;
  // Runs in a process of its own. Throws a UsageError if something it names is wrong.
  std::function<Timing(int threads, std::int64_t size)> time;
};

// Strong scaling keeps a workload's size. Weak scaling gives each thread a quarter of it.
std::int64_t weak_size(std::int64_t size, int threads);

// Times workloads over thread counts. Each round visits every point once, so that a machine whose
// speed drifts affects them all alike.
struct SpeedSweep {
  std::vector<Workload> workloads;
  std::vector<int> thread_counts;  // Ascending, from 1.
  int rounds = 7;
  int usable_cpus = 1;
  std::vector<int> pinned_cpus;  // Empty: the system places the threads.

  // Tries each workload once, and so throws a UsageError for a bad one.
  [[nodiscard]] double estimate_seconds() const;

  // A list of curves, as docs/scaling.md describes them.
  [[nodiscard]] Json measure() const;
};

}  // namespace fogbench
