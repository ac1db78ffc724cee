#pragma once

#include <vector>

#include "fogbench/solvers/offline/sarsop/sawtooth.hpp"

namespace fogbench::sarsop {

// The two bounds, with a set of vectors and a set of points for each group, since a belief never
// spans two. They start as the blind and the fast informed bound.
struct Bounds {
  Bounds(const Tabular& model, const ActionValues& blind, const ActionValues& informed_values);

  [[nodiscard]] std::size_t vector_count() const;
  [[nodiscard]] std::size_t bytes() const;

  const Tabular* table;
  const ActionValues* informed;
  std::vector<AlphaSet> lower;
  std::vector<Serial> last_blind;  // The vectors up to this one are never pruned.
  std::vector<Sawtooth> upper;
  SparseRows
      reached_groups;  // Row (group × actions + action) lists the groups that it can lead to.
};

}  // namespace fogbench::sarsop
