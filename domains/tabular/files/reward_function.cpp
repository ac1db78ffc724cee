#include "fogbench/domains/tabular/files/reward_function.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

RewardFunction::RewardFunction(std::span<const Variable> variables, std::vector<int> parents)
    : variables_(variables), parents_(std::move(parents)) {
  if (JointIndex(variables, parents_).count() >= 0x1p64) {
    throw UsageError("the reward's table has 2^64 cells or more, which is past the limit");
  }
}

void RewardFunction::write(const Statement& statement) {
  std::vector<int> pattern = statement.pattern;
  for (int& token : pattern) token = std::min(token, 0);
  const auto [known, is_new] = shape_of_pattern_.emplace(pattern, shapes_.size());
  if (is_new) {
    shapes_.push_back({{variables_, statement.select(parents_, Statement::is_fixed)},
                       {variables_, statement.select(parents_, Statement::is_each)},
                       {}});
    const auto told_apart = [](int token) { return token != Statement::kAll; };
    for (const int variable : statement.select(parents_, told_apart)) {
      depends_on_ = std::max(depends_on_, variables_[variable].role);
    }
  }
  Shape& shape = shapes_[known->second];
  statement.expect_numbers(shape.each.count());
  for (const double reward : statement.numbers) {
    if (std::abs(reward) > kMaxFileReward) {
      throw UsageError(
          fmt::format("the reward {} is past the limit of ±{}", reward, kMaxFileReward));
    }
  }

  std::vector<int> values(variables_.size());
  statement.assign_first(parents_, values);
  shape.first_number[shape.fixed.of(values)] = numbers_.size();
  numbers_.insert(numbers_.end(), statement.numbers.begin(), statement.numbers.end());
}

double RewardFunction::at(Assignment values) const {
  std::size_t latest = 0;
  for (const Shape& shape : shapes_) {
    const auto found = shape.first_number.find(shape.fixed.of(values));
    if (found != shape.first_number.end()) {
      latest = std::max(latest, found->second + shape.each.of(values));
    }
  }
  return numbers_[latest];
}

}  // namespace fogbench
