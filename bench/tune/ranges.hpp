#pragma once

// Where to look for a solver's best options, and the candidates that are drawn there.

#include <string>
#include <string_view>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {

struct Range {
  std::string option;
  std::vector<std::string> choices = {};  // Empty for an interval.
  double lowest = 0;
  double highest = 0;
  bool whole = false;

  // Reads "exploration=0.1..100" or "rollout=legal,preferred"; throws a UsageError.
  static Range parse(std::string_view text);
  // The part after the '='.
  [[nodiscard]] std::string text() const;

  // The value that is `share` of the way through: by ratio if the interval is positive.
  [[nodiscard]] std::string at(double share) const;
};

// For each option that the solver's text leaves open: the range in `asked`, or else the one in its
// description. `defaults` are its resolved options on the domain. Throws a UsageError if an asked
// range holds a value that the option does not take.
std::vector<Range> ranges_of(const std::string& solver, const Json& defaults,
                             const std::vector<Range>& asked);

// The solver's text with up to `count` distinct sets of values. They form a Latin hypercube: each
// option takes one value from each of `count` equal parts of its range.
std::vector<std::string> draw_candidates(const std::string& solver,
                                         const std::vector<Range>& ranges, std::size_t count,
                                         Stream stream);

}  // namespace fogbench
