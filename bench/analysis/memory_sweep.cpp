// What a few memory states buy.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/analysis/analysis.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/statistics.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/solvers/markov/first_sight.hpp"
#include "fogbench/solvers/markov/memory_learning.hpp"
#include "fogbench/solvers/markov/memoryless_search.hpp"
#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

Json mean_fields(const Estimate& mean) {
  return {{"mean", mean.value},
          {"stderr", mean.standard_error},
          {"low", mean.low},
          {"high", mean.high}};
}

std::string mean_text(const Estimate& mean) {
  if (std::isnan(mean.low)) return figure_text(mean.value);
  return fmt::format("{:.4g} [{:.4g}, {:.4g}]", mean.value, mean.low, mean.high);
}

Bracket belief_optimum(const Model& model, const markov::EmissionForm& form,
                       const SolveSetup& setup) {
  const std::shared_ptr<const Model> shown =
      form.convention == markov::First::kEmit ? markov::showing_first_signal(form) : nullptr;
  Configured<SolverEntry> sarsop =
      Registry<SolverEntry>::configure("sarsop:budget=2s,precision=1e-4");
  return sarsop.entry->solve(shown ? *shown : model, sarsop.options, setup).bracket;
}

}  // namespace

void add_memory_sweep(Analysis& analysis, const Model& model, const markov::EmissionForm& form,
                      const MemorySweep& sweep, std::array<double, 2> lambdas) {
  Progress progress;
  int searches = 0;
  const auto setup_for = [&](int attempts, const char* budget, const std::string& status) {
    return markov::RestartSetup{
        .attempts = attempts,
        .budget = sweep.budget.value_or(Budget::parse(budget)),
        .threads = analysis.threads,
        .stream = Stream(analysis.seed),
        .report = [&, status, done = searches++](const markov::Standing& standing) {
          progress.show((done + standing.spent) / static_cast<double>(sweep.sizes.size() + 1),
                        status);
          return true;
        }};
  };

  Table table({"Memory states", "best value", "mean [95% interval]", "before polishing", "runs"},
              1);
  const markov::MemorylessSearch memoryless = markov::search_memoryless(
      form, markov::Criterion::kDiscounted, setup_for(markov::kUsualStarts, "10s", "no memory"));
  analysis.result["memoryless"] = {{"value", memoryless.found.best.value},
                                   {"starts", memoryless.found.standing.attempts},
                                   {"starts_reaching_best", memoryless.reaching_best},
                                   {"stop_reason", memoryless.found.stop_reason}};
  table.add({"1", figure_text(memoryless.found.best.value), "", "",
             std::to_string(memoryless.found.uncut.size())});

  Json& sizes = analysis.result["memory"] = Json::array();
  for (const int memory : sweep.sizes) {
    const markov::LearntMemory learnt =
        markov::learn_memory(form, {.memory = memory, .lambdas = lambdas},
                             setup_for(sweep.runs, "60s", fmt::format("{} memory states", memory)));
    const Estimate polished = estimate_mean(learnt.column(&markov::MemoryRun::value));
    const Estimate unpolished = estimate_mean(learnt.column(&markov::MemoryRun::unpolished));
    sizes.push_back({{"states", memory},
                     {"best", learnt.found.best.value},
                     {"polished", mean_fields(polished)},
                     {"unpolished", mean_fields(unpolished)},
                     {"runs", learnt.runs.size()},
                     {"stop_reason", learnt.found.stop_reason}});
    table.add({std::to_string(memory), figure_text(learnt.found.best.value), mean_text(polished),
               mean_text(unpolished), std::to_string(learnt.runs.size())});
  }

  const Bracket belief = belief_optimum(
      model, form,
      {.budget = sweep.budget, .threads = analysis.threads, .stream = Stream(analysis.seed)});
  analysis.result["belief"] = {{"lower", belief.lower}, {"upper", belief.upper}};
  table.add(
      {"unlimited", fmt::format("{} to {}", figure_text(belief.lower), figure_text(belief.upper))});
  analysis.text += '\n' + table.text();
}

}  // namespace fogbench
