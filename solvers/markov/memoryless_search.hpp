#pragma once

#include <cstdint>

#include "fogbench/solvers/markov/restarts.hpp"

namespace fogbench::markov {

inline constexpr int kUsualStarts = 100;

enum class Criterion : std::uint8_t { kDiscounted, kAverage };

struct MemorylessSearch {
  Restarts found;
  int reaching_best = 0;  // Starts that end within a millionth of the best.
};

// The best memoryless policy that ascent finds from the uniform policy and from random ones. The
// problem is NP-hard, so its value is only a lower bound on the memoryless optimum.
MemorylessSearch search_memoryless(const EmissionForm& form, Criterion criterion,
                                   const RestartSetup& setup);

}  // namespace fogbench::markov
