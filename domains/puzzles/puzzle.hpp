#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// A small problem in which each state shows one observation. It is built as a table and not from
// rules, so that its rewards and chances are exact in doubles.
struct Puzzle {
  struct Move {
    int next = 0;
    double reward = 0;
    double chance = 1;  // Otherwise the state stays, and nothing is paid.
  };

  std::vector<std::string> states;
  std::vector<std::string> actions;
  std::vector<std::string> observations = {"nothing"};
  double discount = 0;
  int starts = 1;  // It starts in one of this many first states, each as likely.
  // The first state of each group that the agent can tell from the others, after group 0.
  std::vector<int> told_apart = {};
  std::function<int(int state)> shows = [](int /*state*/) { return 0; };
  std::function<Move(int state, int action)> move;

  [[nodiscard]] std::shared_ptr<const Model> model() const;
};

OptionSpec puzzle_discount_option();

}  // namespace fogbench
