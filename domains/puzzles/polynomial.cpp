#include "fogbench/domains/puzzles/polynomial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Polynomial sum() {
    Polynomial terms;
    do {
      double coefficient = accept("-") ? -1 : 1;
      if (coefficient > 0 && !accept("+") && !terms.empty()) fail("+ or -");
      std::vector<int> variables;
      do {
        factor(coefficient, variables);
      } while (accept("*") || rest_.starts_with('x'));
      std::ranges::sort(variables);
      const double total = terms[variables] += coefficient;
      // Rewards are played as floats.
      if (!(std::abs(total) <= 1e30)) {
        throw UsageError("polynomial: a coefficient may be at most 1e30 in size");
      }
    } while (!rest_.empty());
    return terms;
  }

 private:
  void factor(double& coefficient, std::vector<int>& variables) {
    if (!accept("x")) {
      coefficient *= number<double>(0, 1e30, "a number or a variable such as x1");
      return;
    }
    const int index = number(1, kMaxVariables, fmt::format("an index from 1 to {}", kMaxVariables));
    const int power = accept("^") || accept("**")
                          ? number(0, kMaxDegree, fmt::format("a power from 0 to {}", kMaxDegree))
                          : 1;
    variables.insert(variables.end(), power, index - 1);
    if (variables.size() > kMaxDegree) {
      throw UsageError(fmt::format("polynomial: the degree may be at most {}", kMaxDegree));
    }
  }

  template <class T>
  T number(T lowest, T highest, std::string_view expected) {
    accept("");
    T value{};
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || !(value >= lowest && value <= highest)) fail(expected);
    rest_.remove_prefix(end - rest_.begin());
    return value;
  }

  // Skips blanks either way.
  bool accept(std::string_view word) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw UsageError(fmt::format("polynomial: expected {} at {}", expected,
                                 rest_.empty() ? "the end" : quote(rest_)));
  }

  std::string_view rest_;
};

}  // namespace

Polynomial parse_polynomial(std::string_view text) { return Parser(text).sum(); }

}  // namespace fogbench
