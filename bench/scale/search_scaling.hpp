#pragma once

#include <string>
#include <vector>

#include "fogbench/bench/scale/speed_sweep.hpp"
#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// The experiments on one solver's parallel schemes: the values of its option "parallel".
class SearchScaling {
 public:
  // No `schemes` means all of them. Throws a UsageError if the solver lacks one.
  SearchScaling(Setting setting, std::vector<std::string> schemes, std::uint64_t seed);

  // One decision of this many simulations at the initial belief, serial and by each scheme.
  [[nodiscard]] std::vector<Workload> workloads(std::int64_t simulations) const;

  // Serial search, and each scheme at each thread count above one.
  [[nodiscard]] Study threads_study(const std::vector<int>& thread_counts, const Budget& budget,
                                    std::int64_t episodes) const;

  // Whether the solver can interleave simulated workers under any of the schemes.
  [[nodiscard]] bool can_interleave() const;

  // Serial search, the schemes with each number of simulated workers, and then on two real threads.
  [[nodiscard]] Study workers_study(const std::vector<int>& worker_counts, const Budget& budget,
                                    std::int64_t episodes) const;

 private:
  [[nodiscard]] Setting with(const std::string& scheme, int threads) const;
  [[nodiscard]] Study serial_study(const Budget& budget, std::int64_t episodes) const;

  Setting setting_;
  std::vector<std::string> schemes_;
  std::vector<std::string> interleaved_schemes_;
  std::uint64_t seed_;
};

}  // namespace fogbench
