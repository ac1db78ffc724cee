#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fogbench/bench/scale/speed_sweep.hpp"

namespace fogbench {

struct FilterScaling {
  std::string domain = "linear-gaussian";
  std::int64_t particles = 1 << 20;
};

// Belief updates of one large filter, and of a batch of small ones with as many particles in all.
std::vector<Workload> filter_workloads(const FilterScaling& scaling, std::uint64_t seed);

}  // namespace fogbench
