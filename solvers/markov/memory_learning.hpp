#pragma once

// Memory learning by the λ-discrepancy (Allen, Kirtland, Tao et al., 2024). One run
//   1. keeps, of many random policies, the one whose discrepancy is largest;
//   2. with that policy fixed, learns memory updates that lower its discrepancy;
//   3. with those updates fixed, improves a new random policy;
//   4. polishes the policy and the updates together by ascent on the return. This is our addition.

#include <array>
#include <vector>

#include "fogbench/solvers/markov/restarts.hpp"

namespace fogbench::markov {

inline constexpr int kUsualRuns = 30;

struct MemorySettings {
  int memory = 2;
  std::array<double, 2> lambdas = {0, 1};
  int policies = 100;
  int iterations = 10'000;  // Of each of steps 2 and 3.
  double step = 0.01;
  bool polish = true;
};

struct MemoryRun {
  double first_discrepancy = 0;
  double last_discrepancy = 0;
  double unpolished = 0;  // The return after step 3.
  double value = 0;
};

struct LearntMemory {
  Restarts found;
  std::vector<MemoryRun> runs = {};  // Those that the budget did not cut short.

  [[nodiscard]] std::vector<double> column(double MemoryRun::* member) const;
};

// Throws a UsageError if the discount is 1 or the equations would be too large.
LearntMemory learn_memory(const EmissionForm& form, const MemorySettings& settings,
                          const RestartSetup& setup);

}  // namespace fogbench::markov
