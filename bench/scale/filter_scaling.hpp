#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fogbench/bench/scale/speed_sweep.hpp"

namespace fogbench {

inline constexpr std::int64_t kMaxFilterParticles = 200'000'000;

struct FilterScaling {
  std::string domain = "rocksample:size=11,rocks=11";
  std::int64_t particles = 1 << 20;
};

// Belief updates of one large filter.
std::vector<Workload> filter_workloads(const FilterScaling& scaling, std::uint64_t seed);

}  // namespace fogbench
