#include "fogbench/bench/report/notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/manifest.hpp"

namespace fogbench {
namespace {

// A mean time this far over its budget buys a better return. Single overruns are only counted.
constexpr double kUnfairTime = 1.25;
constexpr int kLeastDecisionsToJudge = 1000;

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
                     text_in(cell, "first_error")));
  }
  if (cell["totals"]["full_arenas"] > 0) {
    note(fmt::format("the tree ran out of memory in {} of {} decisions.",
                     to_line(cell["totals"]["full_arenas"]), to_line(cell["decisions"])));
  }
  const double used = number_in(cell, "decision_seconds_mean") / number_in(cell, "budget_amount");
  if (cell["budget_unit"] == "seconds" && cell["decisions"] >= kLeastDecisionsToJudge &&
      used > kUnfairTime) {
    note(fmt::format("its decisions took {:.2f} times their budget on average.", used));
  }
}

}  // namespace

std::vector<std::string> notes_on(const Json& cells, std::size_t builds) {
  std::vector<std::string> notes;
  std::size_t missing = 0;
  std::size_t oversubscribed = 0;
  std::set<std::string> timed_cpus;
  for (const Json& cell : cells) {
    missing += cell["planned_episodes"].get<std::size_t>() - cell["episodes"].get<std::size_t>();
    if (cell["oversubscribed"] == true) ++oversubscribed;
    if (cell["budget_unit"] == "seconds") {
      timed_cpus.merge(cell["cpu_models"].get<std::set<std::string>>());
    }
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
  if (builds > 1) {
    notes.push_back(fmt::format("The rows come from {} different builds; see runs/.", builds));
  }
  return notes;
}

}  // namespace fogbench
