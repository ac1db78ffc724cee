#pragma once

// Episodes as a rule learner sees them: at each decision, the objects of which each atom holds.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/learn_meter.hpp"
#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {

// One condition that a learnt rule may have. `nearest` comes with the literal that it chooses
// among, and such atoms are first in the list.
using Atom = std::vector<Literal>;
std::vector<Atom> atoms_of(const Model& model);

struct Moment {
  Cell action = 0;
  bool moved = false;                // The action changed the visible part of the state.
  std::vector<std::uint64_t> holds;  // By atom: a bit for the action on each object.
  std::uint64_t legal = 0;
};

struct Played {
  std::vector<Moment> moments;
  double discounted_return = 0;
  bool reached_terminal = false;
};

// As many of the episodes as the teacher finishes within half of the budget.
std::vector<Played> play_examples(const Domain& domain, const Options& options,
                                  const LearnSetup& setup, LearnMeter& meter);

// Throws "FILE:LINE: cause" if a step is not one of this domain.
std::vector<Played> read_examples(Domain& domain, const std::filesystem::path& trace);

}  // namespace fogbench::symbolic
