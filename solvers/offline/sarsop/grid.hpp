#pragma once

// Near discount 1 a backup moves a bound by a tiny share of its error, so trials alone would take
// about 1 / (1 - discount) passes. Instead, a fixed set of beliefs is closed into a finite problem
// for each bound, and policy iteration solves that outright (Hansen, 1998; Poupart, Kim and Kim,
// 2011).

#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "fogbench/solvers/offline/sarsop/belief_graph.hpp"

namespace fogbench::sarsop {

// Beliefs, and where each action leads from each. The first ones are the corners, state by state.
struct Grid {
  struct Outcome {
    int group = 0;
    int observation = 0;
  };

  // Follows the corners with `inner`.
  Grid(const Tabular& model, std::span<const Belief> inner);

  [[nodiscard]] std::size_t choice(std::size_t belief, int action) const {
    return (belief * table->actions) + action;
  }

  [[nodiscard]] auto outcomes_of(std::size_t of_choice) const {
    return std::views::iota(first_outcome[of_choice], first_outcome[of_choice + 1]);
  }

  const Tabular* table;
  std::vector<Belief> beliefs;
  std::vector<double> rewards;             // By choice.
  std::vector<std::size_t> first_outcome;  // By choice, and one more for the end.
  std::vector<Outcome> outcomes;
  SparseRows weights;  // By outcome, as in Successor.
};

// Both calls below ask this between passes over the grid, and give up once it is true.
using Impatience = std::function<bool()>;

// Lowers `values`, which are upper bounds for the grid's beliefs, to the solution of the MDP in
// which every next belief is split among the corners and one other belief, as the sawtooth does.
void lower_on_grid(const Grid& grid, std::span<double> values, const Impatience& give_up);

// Finds finite controllers with a node for each belief, and adds the exact values of their nodes
// to the sets of the nodes' groups.
void raise_on_grid(const Grid& grid, std::span<AlphaSet> sets, const Impatience& give_up);

}  // namespace fogbench::sarsop
