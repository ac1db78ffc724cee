#pragma once

#include <cstdint>
#include <vector>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/ucb.hpp"

namespace fogbench::objectives {

// Pareto-UCB's choice at one node.
class ParetoArms {
 public:
  ParetoArms(std::size_t actions, std::size_t objectives);

  // `means` has a row of actions for each objective. Untried actions come first. An action whose
  // first return is in flight is never taken for dominated, and dominates none.
  std::uint32_t choose(const Arms& arms, const float* means, std::uint32_t visits,
                       float exploration, std::uint64_t random);

 private:
  [[nodiscard]] bool dominated(std::size_t action) const;

  std::size_t actions_;
  RealBuffer hopes_;  // A column for each objective: the means with their bonus.
  std::vector<std::uint32_t> candidates_;
};

}  // namespace fogbench::objectives
