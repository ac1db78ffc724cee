#pragma once

// Finds the set of rules of least cost, as ILASP scores it: their lengths, plus `weight` for each
// required row that none fires on, plus one for each forbidden row that any fires on.
// A rule is a conjunction of atoms, and fires on a row if they all hold of one of its objects.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace fogbench::symbolic {

// Examples of one head, as bitsets over their rows.
class Task {
 public:
  Task(std::size_t atoms, std::size_t objects, std::size_t required, std::size_t forbidden);

  // Rows of each sort are numbered from 0.
  void set(std::size_t atom, std::size_t object, bool required, std::size_t row);

  [[nodiscard]] std::size_t atoms() const { return atoms_; }
  [[nodiscard]] std::size_t objects() const { return objects_; }
  [[nodiscard]] std::size_t required() const { return required_; }
  [[nodiscard]] std::size_t forbidden() const { return forbidden_; }
  // A bitset has the required rows in its first words, and then the forbidden ones.
  [[nodiscard]] std::size_t required_words() const { return (required_ + 63) / 64; }
  [[nodiscard]] std::size_t words() const { return required_words() + ((forbidden_ + 63) / 64); }
  // A bitset for each object.
  [[nodiscard]] const std::uint64_t* holds(std::size_t atom) const {
    return &bits_[atom * objects_ * words()];
  }

 private:
  std::size_t atoms_, objects_, required_, forbidden_;
  std::vector<std::uint64_t> bits_;
};

struct SearchLimits {
  std::size_t atoms_each = 3;
  std::size_t rules = 2;
  std::int64_t weight = 1;
  // Asked now and then. Once it is false, the best set so far is returned.
  std::function<bool()> goes_on = [] { return true; };
};

struct FoundRule {
  std::vector<std::size_t> atoms;  // Its length is one more than their number, which is at least 1.
  std::int64_t covered = 0;        // Required rows that it fires on.
  std::int64_t mistaken = 0;       // Forbidden ones.
};

struct FoundRules {
  std::vector<FoundRule> rules;
  std::int64_t cost = 0;
  bool optimal = true;
};

// By branch and bound.
FoundRules search_rules(const Task& task, const SearchLimits& limits);

}  // namespace fogbench::symbolic
