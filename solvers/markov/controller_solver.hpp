#pragma once

#include <functional>

#include "fogbench/solvers/markov/memoryless_search.hpp"
#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::markov {

struct ControllerSearch {
  const char* attempts_option;  // The name of the option that counts its attempts.
  bool has_memory = false;
  // May add figures of its own.
  std::function<Restarts(const EmissionForm& form, const Options& options,
                         const RestartSetup& setup, Figures& figures)>
      find;
  std::function<Criterion(const Options& options)> criterion = [](const Options& /*options*/) {
    return Criterion::kDiscounted;
  };
};

// `options` has `first`, `budget` and, if the search has memory, `memory`.
Solution solve_controller(const ControllerSearch& search, const Model& model,
                          const Options& options, const SolveSetup& setup);

// The entry of a solver that finds a controller offline. In an episode it plays that controller,
// which it finds before the first decision or, given the option `file` that this adds, reads.
SolverEntry controller_entry(Description about, const ControllerSearch& search);

}  // namespace fogbench::markov
