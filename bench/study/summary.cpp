#include "fogbench/bench/study/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/report/comparisons.hpp"
#include "fogbench/bench/report/notes.hpp"
#include "fogbench/bench/report/sweeps.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

using Outcome = CellTally::Outcome;

// A decision overruns if it takes this many times its budget.
constexpr double kOverrun = 1.05;

// A failed episode counts as `lowest`, since leaving it out would reward a solver for crashing in
// the hard ones. Without such a bound there is no honest mean.
std::vector<double> values_of(const std::vector<Outcome>& outcomes, double Outcome::* which,
                              double lowest) {
  std::vector<double> values;
  values.reserve(outcomes.size());
  for (const Outcome& outcome : outcomes)
    values.push_back(outcome.failed ? lowest : outcome.*which);
  return values;
}

Returns add_returns(std::vector<Outcome> outcomes, const Json& resolved, Json& cell) {
  std::ranges::sort(outcomes, {}, &Outcome::episode);
  Returns returns{.values = values_of(outcomes, &Outcome::discounted_return,
                                      number_in(resolved.at("lowest_return")))};
  for (const Outcome& outcome : outcomes) returns.episodes.push_back(outcome.episode);
  const Estimate undiscounted =
      estimate_mean(values_of(outcomes, &Outcome::undiscounted_return,
                              number_in(resolved.at("lowest_undiscounted_return"))));
  cell["episodes"] = outcomes.size();
  cell["failed"] = std::erase_if(outcomes, [](const Outcome& outcome) { return outcome.failed; });
  cell.update(json_of(estimate_mean(returns.values)));
  cell["undiscounted_mean"] = undiscounted.value;
  cell["undiscounted_stderr"] = undiscounted.standard_error;
  cell["completed_mean"] =
      estimate_mean(values_of(outcomes, &Outcome::discounted_return, kUnknown)).value;
  return returns;
}

Json measures_of(const CellTally& tally) {
  const auto completed = std::ranges::count(tally.outcomes, false, &Outcome::failed);
  Json measures = Json::object();
  for (auto [name, values] : tally.measures) {
    values.resize(completed);
    // Sorted, they add up the same in whatever order the episodes ended.
    if (std::ranges::none_of(values, [](double value) { return std::isnan(value); })) {
      std::ranges::sort(values);
    }
    measures[name] = json_of(estimate_mean(values));
  }
  return measures;
}

void add_costs(const CellTally& tally, const Budget& budget, Json& cell) {
  const std::vector<float>& times = tally.decision_seconds;
  const auto decisions = static_cast<double>(times.size());
  const double seconds = std::accumulate(times.begin(), times.end(), 0.0);
  cell["decisions"] = times.size();
  cell["decision_seconds_mean"] = seconds / decisions;
  cell["decision_seconds_p99"] = quantile(times, 0.99);
  cell["overruns"] = std::ranges::count_if(
      times, [&](float time) { return !budget.counted() && time > kOverrun * budget.amount; });
  cell["belief_seconds_mean"] = tally.belief_seconds / decisions;
  cell["prepare_seconds"] = tally.prepare_seconds;
  cell["simulations_per_decision"] = static_cast<double>(tally.effort.simulations) / decisions;
  cell["simulations_per_second"] = static_cast<double>(tally.effort.simulations) / seconds;
  cell["model_steps_per_second"] = static_cast<double>(tally.effort.model_steps) / seconds;
  Effort::for_each_counter(
      [&](const char* name, auto counter) { cell["totals"][name] = tally.effort.*counter; });
  cell["depletions"] = tally.depletions;
  cell["threads_used"] = tally.threads_used;
}

const char* unit_of(const Budget& budget) {
  if (!budget.counted()) return "seconds";
  return budget.kind == Budget::Kind::kSteps ? "steps" : "simulations";
}

class Summarizer {
 public:
  explicit Summarizer(const Results& results) : results_(&results), cpus_(results.cpu_names()) {
    for (const Json& planned : results.manifest().at("cells")) add_cell(planned);
    separate_unlike_cpus();
  }

  void finish(const Questions& questions, Json& summary) {
    Json comparisons = compare(cells_, returns_, questions.baseline);
    summary["notes"] = notes_on(cells_, builds_.size());
    summary["cells"] = cells_;
    summary.update(comparisons);
    summary["targets"] = budgets_to_reach(cells_, questions.targets);
    summary["sweeps"] = find_sweeps(cells_);
  }

 private:
  void add_cell(const Json& planned) {
    const CellTally& tally = results_->tally(planned.at("id").get<std::size_t>());
    const Budget budget = Budget::parse(text_in(planned, "budget"));
    Json& cell = cells_.emplace_back();
    for (const char* key : {"domain", "solver", "budget", "threads"}) cell[key] = planned.at(key);
    returns_.push_back(add_returns(tally.outcomes, planned.at("resolved"), cell));
    cell["measures"] = measures_of(tally);
    add_costs(tally, budget, cell);
    cell["planned_episodes"] = planned.at("episodes");
    cell["first_error"] = tally.first_error.empty() ? Json() : Json(tally.first_error);
    cell["repeatable"] = planned.at("resolved").at("repeatable");
    cell["oversubscribed"] = tally.oversubscribed;
    std::set<std::string> cpus;
    for (const std::uint32_t run : tally.runs) {
      cpus.insert(cpus_[run]);
      builds_.insert(results_->build_of(run));
    }
    cell["cpu_models"] = cpus;
    cell["unlike_cpus"] = false;
    cell["budget_unit"] = unit_of(budget);
    cell["budget_amount"] = budget.amount;
    for (const char* key : {"id", "domain_label", "solver_label", "belief", "resolved"}) {
      cell[key] = planned.at(key);
    }
    if (planned.contains("marks")) cell["marks"] = planned["marks"];
  }

  // Cells of one domain are read against each other, so they are marked together.
  void separate_unlike_cpus() {
    const auto kind = [](const Json& cell) {
      return worlds_of(cell) + text_in(cell, "budget_unit");
    };
    for (const CellGroup& group : group_cells(cells_, kind)) {
      if (cells_[group.front()]["budget_unit"] != "seconds") continue;
      std::set<std::string> cpus;
      for (const std::size_t index : group) {
        cpus.merge(cells_[index]["cpu_models"].get<std::set<std::string>>());
      }
      if (cpus.size() < 2) continue;
      for (const std::size_t index : group) {
        cells_[index]["unlike_cpus"] = true;
        cells_[index]["by_cpu"] = by_cpu(cells_[index]);
      }
    }
  }

  [[nodiscard]] Json by_cpu(const Json& cell) const {
    std::map<std::string, std::vector<Outcome>> parts;
    for (const Outcome& outcome : results_->tally(cell["id"].get<std::size_t>()).outcomes) {
      parts[cpus_[outcome.run]].push_back(outcome);
    }
    Json all = Json::array();
    for (auto& [cpu, outcomes] : parts) {
      Json& part = all.emplace_back();
      part["cpu_model"] = cpu;
      add_returns(std::move(outcomes), cell["resolved"], part);
    }
    return all;
  }

  const Results* results_;
  std::vector<std::string> cpus_;
  Json cells_ = Json::array();
  std::vector<Returns> returns_;
  std::set<std::string> builds_;
};

}  // namespace

Json summarize(const Results& results, const Questions& questions) {
  Json summary;
  try {
    for (const char* key : {"format_version", "seed", "build", "host"}) {
      summary[key] = results.manifest().at(key);
    }
    Summarizer(results).finish(questions, summary);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("the manifest is damaged: {}", error.what()));
  }
  return summary;
}

}  // namespace fogbench
