#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fogbench {

// A logical CPU: a core, or one of its hyperthreads.
struct Cpu {
  int id = 0;
  int package = 0;
  int core = 0;
  int node = 0;     // NUMA node.
  int sibling = 0;  // 0 for the first usable CPU of its core, 1 for the next.
};

// The part of a machine that this process may use.
struct Machine {
  std::string cpu_model;
  // The maker and the design's numbers. Clouds give unlike CPUs one name, such as "AMD EPYC".
  std::string cpu_id = {};
  // In the order to fill them: a CPU of every core, node after node, and only then hyperthreads.
  std::vector<Cpu> cpus;
  std::optional<double> cpu_quota;  // A container's limit, in CPUs.

  // This machine, under the process's affinity mask and control groups.
  static Machine here();
  // Reads proc/ and sys/ below `root`.
  static Machine read(const std::filesystem::path& root, const std::vector<int>& allowed_cpus);

  // Threads that can run at once, and those that can each have a core. Both respect the quota.
  [[nodiscard]] int usable_cpus() const;
  [[nodiscard]] int usable_cores() const;
};

}  // namespace fogbench
