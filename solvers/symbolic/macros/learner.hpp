#pragma once

// From episodes to rules (after Meli, Castellini and Farinelli, 2024). Each head is a task of its
// own.

#include <string>
#include <vector>

#include "fogbench/solvers/symbolic/macros/examples.hpp"

namespace fogbench::symbolic {

struct LearntRule {
  Rule rule;
  double coverage = 0;   // The share of its head's examples that it fires on.
  double precision = 0;  // The share of its firings on which the teacher did so.
};

struct LearntRules {
  std::vector<LearntRule> rules = {};  // The most precise first.
  std::size_t examples = 0;
  std::int64_t cost = 0;
  bool optimal = true;
};

// `options` are those of `learn macros`.
LearntRules learn_rules(const Model& model, std::vector<Played> episodes, const Options& options,
                        int threads, LearnMeter& meter);

}  // namespace fogbench::symbolic
