#pragma once

// The models that an advised agent solves in place of the domain's own.

#include <optional>

#include "fogbench/solvers/advice/likelihood.hpp"
#include "fogbench/solvers/consultation.hpp"

namespace fogbench::advice {

// As a continuing task: from the end of an episode, the next step leads to a new start. That step
// is free, and is observed like any other. Throws a UsageError if no episode ever ends.
Tabular continuing(const Tabular& table);

// The states of the model with an ask action: each of the domain's, with each type and, if asks are
// limited, with each number of them left. That number is visible.
struct AskLayout {
  int types = 1;
  std::optional<int> limit;

  [[nodiscard]] int layers() const { return limit.value_or(0) + 1; }
  [[nodiscard]] int group(int own_group, int asks_left) const {
    return (own_group * layers()) + (limit ? asks_left : 0);
  }
  [[nodiscard]] int place(int own_place, int type) const { return (own_place * types) + type; }
};

struct AskModel {
  const SuggesterTypes& types;
  const LikelihoodTable& chances;
  AskRules rules;
  std::optional<int> limit;
  bool continuing = false;  // A new start keeps the type, and restores the asks.
};

// The episodic `table` with one more action, whose observation is a suggestion at the state that it
// leads to. Throws a UsageError if that passes a limit of the tabular form.
Tabular with_asking(const Tabular& table, const AskModel& ask);

}  // namespace fogbench::advice
