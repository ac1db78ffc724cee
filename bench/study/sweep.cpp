#include "fogbench/bench/study/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/bench/study/limits.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

using Of = SweptOption::Of;

// Adds the option to `text`, and returns its value as the entry reads it.
template <class Entry>
OptionValue set_option(std::string& text, const std::string& name, const std::string& value) {
  if ((name + value).contains(',')) {
    throw UsageError("a sweep's values are a list, such as [1, 2], and none may hold a comma");
  }
  text += fmt::format("{}{}={}", text.contains(':') ? ',' : ':', name, value);
  const Options options = Registry<Entry>::configure(text).options;
  const auto set =
      std::ranges::find(options.values(), name, &std::pair<std::string, OptionValue>::first);
  if (set == options.values().end()) throw UsageError(fmt::format("'{}' is no option", name));
  return set->second;
}

void apply(const Sweep& sweep, const std::string& text, StudyCell& cell) {
  Setting& setting = cell.setting;
  if (cell.swept.empty()) {
    cell.give_labels();
    cell.unswept_domain_label = cell.domain_label;
    cell.unswept_solver_label = cell.solver_label;
  }
  SweptOption& swept = cell.swept.emplace_back(SweptOption{sweep.of, sweep.name, Auto()});
  if (sweep.of == Of::kDomain) {
    swept.value = set_option<DomainEntry>(setting.domain, sweep.name, text);
  } else if (sweep.of == Of::kSolver) {
    swept.value = set_option<SolverEntry>(setting.solver, sweep.name, text);
  } else {
    if (setting.belief.empty()) {
      throw UsageError("a sweep of the belief needs its name, such as belief = \"particles\"");
    }
    swept.value = set_option<BeliefEntry>(setting.belief, sweep.name, text);
  }
  (sweep.of == Of::kDomain ? cell.domain_label : cell.solver_label) += fmt::format(
      ", {}{}={}", sweep.of == Of::kBelief ? "belief." : "", sweep.name, to_string(swept.value));
}

}  // namespace

std::vector<StudyCell> swept_cells(const StudyCell& cell, const std::vector<Sweep>& sweeps) {
  std::size_t count = 1;
  for (const Sweep& sweep : sweeps) {
    count *= sweep.values.size();
    with_origin(sweep.values.front().origin, [&] { require_few_cells(count); });
  }
  std::vector<StudyCell> cells = {cell};
  for (const Sweep& sweep : sweeps) {
    std::vector<StudyCell> more;
    for (const StudyCell& shorter : cells) {
      for (const Sweep::Value& value : sweep.values) {
        with_origin(value.origin, [&] { apply(sweep, value.text, more.emplace_back(shorter)); });
      }
    }
    cells = std::move(more);
  }
  return cells;
}

}  // namespace fogbench
