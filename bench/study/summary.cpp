#include "fogbench/bench/study/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/statistics.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

using Outcome = CellTally::Outcome;

// A decision overruns if it takes this many times its budget.
constexpr double kOverrun = 1.05;

// A failed episode counts as `lowest`, since leaving it out would reward a solver for crashing in
// the hard ones. Without such a bound there is no honest mean.
Estimate estimate_return(const std::vector<Outcome>& outcomes, double Outcome::* which,
                         const Json& lowest) {
  std::vector<double> returns;
  for (const Outcome& outcome : outcomes) {
    if (outcome.failed && lowest.is_null()) return {};
    returns.push_back(outcome.failed ? lowest.get<double>() : outcome.*which);
  }
  return estimate_mean(returns);
}

void add_returns(std::vector<Outcome> outcomes, const Json& resolved, Json& cell) {
  std::ranges::sort(outcomes, {}, &Outcome::episode);
  const Estimate discounted =
      estimate_return(outcomes, &Outcome::discounted_return, resolved.at("lowest_return"));
  const Estimate undiscounted = estimate_return(outcomes, &Outcome::undiscounted_return,
                                                resolved.at("lowest_undiscounted_return"));
  cell["episodes"] = outcomes.size();
  cell["failed"] = std::erase_if(outcomes, [](const Outcome& outcome) { return outcome.failed; });
  cell["mean"] = discounted.value;
  cell["stderr"] = discounted.standard_error;
  cell["ci95_low"] = discounted.low;
  cell["ci95_high"] = discounted.high;
  cell["undiscounted_mean"] = undiscounted.value;
  cell["undiscounted_stderr"] = undiscounted.standard_error;
  cell["completed_mean"] = estimate_return(outcomes, &Outcome::discounted_return, Json()).value;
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

Json summarize_cell(const Json& planned, const Results& results) {
  const CellTally& tally = results.tally(planned.at("id").get<std::size_t>());
  const Budget budget = Budget::parse(planned.at("budget").get<std::string>());
  Json cell;
  for (const char* key : {"domain", "solver", "budget", "threads"}) cell[key] = planned.at(key);
  add_returns(tally.outcomes, planned.at("resolved"), cell);
  add_costs(tally, budget, cell);
  cell["planned_episodes"] = planned.at("episodes");
  cell["first_error"] = tally.first_error.empty() ? Json() : Json(tally.first_error);
  cell["repeatable"] = planned.at("resolved").at("repeatable");
  cell["oversubscribed"] = tally.oversubscribed;
  cell["cpu_models"] = results.cpu_models(tally);
  cell["budget_unit"] = unit_of(budget);
  cell["budget_amount"] = budget.amount;
  for (const char* key : {"id", "domain_label", "solver_label", "resolved"}) {
    cell[key] = planned.at(key);
  }
  return cell;
}

void note_cell(const Json& cell, std::vector<std::string>& notes) {
  const auto note = [&](const std::string& text) {
    notes.push_back(cell_name(cell) + ": " + text);
  };
  if (cell["failed"] > 0) {
    const Json& lowest = cell["resolved"]["lowest_return"];
    note(fmt::format("{} failed, {} ({}).", to_line(cell["failed"]),
                     lowest.is_null() ? "and the domain has no lowest return to count them as"
                                      : fmt::format("each counted as the lowest return, {:.4g}",
                                                    lowest.get<double>()),
                     cell["first_error"].get<std::string>()));
  }
  if (cell["totals"]["full_arenas"] > 0) {
    note(fmt::format("the tree ran out of memory in {} of {} decisions.",
                     to_line(cell["totals"]["full_arenas"]), to_line(cell["decisions"])));
  }
}

std::vector<std::string> notes_on(const Json& cells, const Results& results) {
  std::vector<std::string> notes;
  std::size_t missing = 0;
  std::size_t oversubscribed = 0;
  std::set<std::string> timed_cpus;
  std::set<std::string> builds;
  for (const Json& cell : cells) {
    const CellTally& tally = results.tally(cell["id"].get<std::size_t>());
    missing += tally.played.size() - tally.outcomes.size();
    if (tally.oversubscribed) ++oversubscribed;
    if (cell["budget_unit"] == "seconds") timed_cpus.merge(results.cpu_models(tally));
    builds.merge(results.builds(tally));
    note_cell(cell, notes);
  }
  if (missing > 0) notes.push_back(fmt::format("Unfinished: {} episodes are to come.", missing));
  if (oversubscribed > 0) {
    notes.push_back(fmt::format(
        "Oversubscribed: {} of {} cells ran with more threads than CPUs, which distorts their "
        "times, and their returns under a time budget.",
        oversubscribed, cells.size()));
  }
  if (timed_cpus.size() > 1) {
    notes.push_back(
        fmt::format("Time budgets were spent on unlike CPUs, so they are not equal: {}.",
                    fmt::join(timed_cpus, "; ")));
  }
  if (builds.size() > 1) {
    notes.push_back(
        fmt::format("The rows come from {} different builds; see runs/.", builds.size()));
  }
  return notes;
}

}  // namespace

Json summarize(const Results& results) {
  const Json& manifest = results.manifest();
  Json summary;
  try {
    for (const char* key : {"format_version", "seed", "build", "host"}) {
      summary[key] = manifest.at(key);
    }
    Json cells = Json::array();
    for (const Json& planned : manifest.at("cells")) {
      cells.push_back(summarize_cell(planned, results));
    }
    summary["notes"] = notes_on(cells, results);
    summary["cells"] = std::move(cells);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("the manifest is damaged: {}", error.what()));
  }
  return summary;
}

}  // namespace fogbench
