#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "fogbench/domains/tabular/files/variable.hpp"

namespace fogbench {

// No reward in a file is larger than this, so that values fit the 32-bit floats of the planners.
inline constexpr double kMaxFileReward = 1e20;

// A reward as a function of some variables. Its table would be dense in states², so it keeps the
// statements instead, and finds the last to cover a cell with one look-up for each shape of
// pattern.
class RewardFunction {
 public:
  // The variables outlive it. Throws a UsageError if the parents have too many joint values.
  RewardFunction(std::span<const Variable> variables, std::vector<int> parents);

  // The pattern has a token for each parent. Throws a UsageError.
  void write(const Statement& statement);

  // The latest role among the variables that the statements tell apart.
  [[nodiscard]] Variable::Role depends_on() const { return depends_on_; }

  [[nodiscard]] double at(Assignment values) const;

 private:
  // The statements that fix the same variables and list the same others.
  struct Shape {
    JointIndex fixed;
    JointIndex each;
    std::unordered_map<std::size_t, std::size_t> first_number;  // By joint fixed value.
  };

  std::span<const Variable> variables_;
  std::vector<int> parents_;
  Variable::Role depends_on_ = Variable::Role::kAction;
  std::map<std::vector<int>, std::size_t> shape_of_pattern_;
  std::vector<Shape> shapes_;
  // In the order written, after the 0 of cells that nothing covers: the largest index wins.
  std::vector<double> numbers_ = {0};
};

}  // namespace fogbench
