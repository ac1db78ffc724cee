#pragma once

// The parts of `fogbench analyze`. Each adds its keys to one JSON object, and a table for people.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/domains/model.hpp"
#include "fogbench/solvers/budget.hpp"
#include "fogbench/solvers/markov/controller.hpp"
#include "fogbench/solvers/markov/trace_evaluation.hpp"

namespace fogbench {

// Longer tables are cut, and whole only in JSON.
inline constexpr int kMostShownRows = 40;
std::string cut_rows_note(std::size_t rows);

// Six significant digits; "n/a" for NaN.
std::string figure_text(double value);

struct Analysis {
  Json& result;
  std::string text = {};
  int threads = 1;
  std::uint64_t seed = 0;
  bool plotted = false;  // Whether to add the curves that only plots need.
};

// The policy's exact value, gain and λ-discrepancy.
void add_discrepancy(Analysis& analysis, const markov::EmissionForm& form,
                     const markov::Controller& policy, std::array<double, 2> lambdas);

// For two actions: the value and the gain of taking the first with chance p, whatever is seen.
void add_mixture(Analysis& analysis, const markov::EmissionForm& form);

struct MemorySweep {
  std::vector<int> sizes;  // Each above 1.
  int runs = 0;
  std::optional<Budget> budget = std::nullopt;  // For each search.
};

// What each size of memory earns, between the memoryless optimum and the belief optimum.
void add_memory_sweep(Analysis& analysis, const Model& model, const markov::EmissionForm& form,
                      const MemorySweep& sweep, std::array<double, 2> lambdas);

// The policy's values from simulated episodes, beside the closed forms.
void add_simulated_values(Analysis& analysis, const markov::EmissionForm& form,
                          const markov::Controller& policy, std::uint64_t episodes,
                          markov::Over over, double lambda);

void add_traced_values(Analysis& analysis, const std::string& file,
                       const markov::TraceSettings& settings);

}  // namespace fogbench
