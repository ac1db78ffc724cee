#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// A mean return to reach.
struct Target {
  std::string domain;  // Empty: every domain.
  double value = 0;

  // Reads "18.5" or "Tag=-7"; throws a UsageError.
  static Target parse(std::string_view text);
};

// A summary's `targets`: for each solver, the budget at which its mean first reaches each target.
// Between measured budgets, return is taken to be linear in the budget's logarithm. Nothing is
// extrapolated.
Json budgets_to_reach(const Json& cells, const std::vector<Target>& targets);

}  // namespace fogbench
