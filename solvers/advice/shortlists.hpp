#pragma once

// Some observations are certain, as the robot's cell is in Tag. Each confines the belief to a few
// states, and on those few, nine vectors in ten are beaten everywhere by another.

#include <optional>
#include <vector>

#include "fogbench/solvers/offline/sarsop/alpha_set.hpp"

namespace fogbench::advice {

// The states of one group in classes, each with the vectors that can be best on it.
class Shortlists {
 public:
  Shortlists(const Tabular& table, int group);

  // If the belief lies within one class: that class's vectors, with `belief` changed to index them.
  // Otherwise null. Their best has the same action and value as the best of `all`.
  const sarsop::AlphaSet* narrow(const sarsop::AlphaSet& all, SparseView& belief);

 private:
  struct Class {
    std::vector<int> places;
    std::optional<sarsop::AlphaSet> vectors;  // Made on first use.
  };

  std::vector<Class> classes_;
  std::vector<int> class_of_;  // These two are by place.
  std::vector<int> rank_;
  std::vector<int> ranks_;  // Scratch.
};

}  // namespace fogbench::advice
