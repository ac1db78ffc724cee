#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// One cell's discounted returns, in the order of their episodes.
struct Returns {
  std::vector<std::uint32_t> episodes = {};
  std::vector<double> values = {};
};

// The differences, world by world, over the episodes that both have.
std::vector<double> paired_differences(const Returns& one, const Returns& other);

// Compares the cells that share a domain and a budget: each with the baseline, if one is named,
// and otherwise with each other. Returns a summary's `comparisons` and `corrected_for`, and sets
// each cell's `among_best`. Bonferroni's correction makes all the intervals hold at once.
Json compare(Json& cells, const std::vector<Returns>& returns, const std::string& baseline);

}  // namespace fogbench
