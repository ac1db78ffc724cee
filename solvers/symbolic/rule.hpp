#pragma once

// Rules over a domain's relational facts, and their text. docs/rules.md gives the syntax.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "fogbench/domains/relations.hpp"
#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench::symbolic {

inline constexpr std::size_t kMostRules = 256;
inline constexpr std::size_t kMostLiterals = 16;
inline constexpr std::size_t kMostVariables = 2;

struct Term {
  enum class Kind : std::uint8_t { kVariable, kConstant, kAny };
  Kind kind = Kind::kVariable;
  std::size_t index = 0;  // Among the rule's variables, or the vocabulary's constants.

  bool operator==(const Term&) const = default;
};

struct Literal {
  // In place of a predicate: the two terms are one object; and the variable's object is the nearest
  // of those that the literals before this one allow.
  static constexpr std::size_t kSame = ~std::size_t{0};
  static constexpr std::size_t kNearest = kSame - 1;
  static constexpr int kUnbounded = std::numeric_limits<int>::max();
  static constexpr int kLikely = 50;

  std::size_t predicate = 0;
  std::array<Term, 2> terms = {};
  // The fact's value, or its chance in percent, is at least `lowest` and under `limit`.
  int lowest = kLikely;
  int limit = kUnbounded;

  bool operator==(const Literal&) const = default;
};

struct Rule {
  // In the Event Calculus, an action holds from when it is initiated for as long as it is
  // continued.
  enum class Timing : std::uint8_t { kNow, kInitiates, kContinues };

  std::size_t verb = 0;
  Arguments variables = {};  // The kind of each. The verb's arguments come first.
  std::vector<Literal> body = {};
  Timing timing = Timing::kNow;
  std::size_t offset = 0;  // In its file.
};

// Throws "FILE:LINE: cause".
std::vector<Rule> read_rules(const Source& source, const Vocabulary& vocabulary);

// One line, without its end.
std::string to_text(const Rule& rule, const Vocabulary& vocabulary);

}  // namespace fogbench::symbolic
