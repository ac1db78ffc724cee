#pragma once

// Where the fixed things of a grid domain lie, such as rocks or obstacles.

#include <functional>
#include <string>
#include <vector>

#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/options.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {

using Layout = std::vector<Point<>>;

// What a domain allows its options `layout` and `layout_seed` to choose.
struct LayoutRules {
  std::string things;  // The name of the option that counts them, such as "rocks".
  Point<> extent;      // Columns and rows.
  int usual_count = 0;
  int most_count = 0;
  // The published layout of so many things, as "x:y/x:y/...", or nothing if there is none.
  std::function<std::string(int count)> standard;
  bool usually_standard = true;
  Layout kept_clear = {};  // By a random layout.
};

struct ChosenLayout {
  Layout cells;
  bool varies_by_episode = false;
};

OptionSpec layout_option();
OptionSpec layout_seed_option();

// Resolves those two options and the count. A random layout is uniform over distinct cells.
// Throws a UsageError if they contradict each other, or list a cell that is malformed, off the
// grid or repeated.
ChosenLayout choose_layout(const LayoutRules& rules, Options& options, Stream episode);

}  // namespace fogbench
