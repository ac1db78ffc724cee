#pragma once

#include <map>
#include <string_view>
#include <vector>

namespace fogbench {

inline constexpr int kMaxVariables = 256;
inline constexpr int kMaxDegree = 64;

// The coefficient of each product of variables, which is a sorted list of their indices from 0.
using Polynomial = std::map<std::vector<int>, double>;

// Reads such text as "2*x1^2*x3 - x2 + 0.5". Throws a UsageError that points at a fault.
Polynomial parse_polynomial(std::string_view text);

}  // namespace fogbench
