#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace fogbench {

// A finite variable of a model file. Its values have names, or are a prefix and an index.
class Variable {
 public:
  // In the order in which a step settles them.
  enum class Role : std::uint8_t { kAction, kState, kNextState, kObservation };

  Variable(std::string variable_name, Role variable_role)
      : name(std::move(variable_name)), role(variable_role) {}

  void number_values(int count, std::string prefix);
  // Throws a UsageError if the name is taken or unprintable.
  void add_value(std::string_view value_name);

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::optional<int> find(std::string_view value_name) const;
  [[nodiscard]] std::string value_name(int value) const;
  [[nodiscard]] const std::vector<std::string>& value_names() const { return names_; }

  std::string name;
  Role role;
  bool fully_observed = false;

 private:
  int size_ = 0;
  std::string prefix_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> indices_;
};

// A value for each of a model's variables.
using Assignment = std::span<int>;

// The joint index of some variables, the first varying slowest.
class JointIndex {
 public:
  struct Digit {
    int variable = 0;
    int size = 0;
    std::size_t stride = 0;
  };

  JointIndex() = default;
  JointIndex(std::span<const Variable> variables, std::span<const int> chosen);

  // The number of joint values. Compare it with a limit before using the index.
  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] const std::vector<Digit>& digits() const { return digits_; }

  [[nodiscard]] std::size_t of(Assignment values) const {
    std::size_t index = 0;
    for (const Digit& digit : digits_) index += digit.stride * values[digit.variable];
    return index;
  }

  void assign(std::size_t index, Assignment values) const {
    for (const Digit& digit : digits_) {
      values[digit.variable] = static_cast<int>(index / digit.stride % digit.size);
    }
  }

  // Steps to the next joint value. After the last it returns false, at the first again.
  [[nodiscard]] bool advance(Assignment values) const {
    for (std::size_t k = digits_.size(); k-- > 0;) {
      if (++values[digits_[k].variable] < digits_[k].size) return true;
      values[digits_[k].variable] = 0;
    }
    return false;
  }

 private:
  std::vector<Digit> digits_;
  double count_ = 1;
};

// One statement of a file: numbers for the cells of a table that match a pattern. Of the
// statements that cover a cell, the last one counts.
struct Statement {
  static constexpr int kAll = -1;   // Every value of the variable gets the same number.
  static constexpr int kEach = -2;  // Every value gets its own.
  enum class Fill : std::uint8_t { kNumbers, kUniform, kIdentity };

  std::vector<int> pattern;  // For each variable of the table: a value, kAll or kEach.
  Fill fill = Fill::kNumbers;
  std::vector<double> numbers = {};  // One for each joint value of the kEach variables.
  std::size_t offset = 0;            // Where it stands in the source.

  // Those of `variables`, which lines up with the pattern, whose token is `wanted`.
  template <class Predicate>
  [[nodiscard]] std::vector<int> select(std::span<const int> variables, Predicate wanted) const {
    std::vector<int> chosen;
    for (std::size_t k = 0; k < variables.size(); ++k) {
      if (wanted(pattern[k])) chosen.push_back(variables[k]);
    }
    return chosen;
  }
  static bool is_fixed(int token) { return token >= 0; }
  static bool is_free(int token) { return token < 0; }
  static bool is_each(int token) { return token == kEach; }

  // Gives those of `variables` that the pattern fixes their value, and the others 0.
  void assign_first(std::span<const int> variables, Assignment values) const {
    for (std::size_t k = 0; k < variables.size(); ++k) {
      values[variables[k]] = is_fixed(pattern[k]) ? pattern[k] : 0;
    }
  }

  // Throws a UsageError unless there are `count` numbers.
  void expect_numbers(double count) const;
};

}  // namespace fogbench
