#include "fogbench/bench/report/targets.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

// One solver's cells on one domain, from the smallest budget to the largest.
using BudgetCurve = std::vector<const Json*>;

// The cells' `cost` where their `height` first reaches `target`. NaN if it never does.
double cost_to_reach(const BudgetCurve& curve, const char* height, double target,
                     const char* cost) {
  const Json* below = nullptr;
  for (const Json* cell : curve) {
    const double reached = number_in(*cell, height);
    if (reached < target) below = cell;
    if (!(reached >= target)) continue;
    if (below == nullptr) return number_in(*cell, cost);
    const double start = number_in(*below, height);
    const double share = (target - start) / (reached - start);
    return std::pow(number_in(*below, cost), 1 - share) * std::pow(number_in(*cell, cost), share);
  }
  return kUnknown;
}

Json reach(const BudgetCurve& curve, double target) {
  const Json& first = *curve.front();
  return {{"domain_label", first["domain_label"]},
          {"solver", contender_of(first)},
          {"target", target},
          {"budget_unit", first["budget_unit"]},
          {"budget", cost_to_reach(curve, "mean", target, "budget_amount")},
          {"budget_low", cost_to_reach(curve, "ci95_high", target, "budget_amount")},
          {"budget_high", cost_to_reach(curve, "ci95_low", target, "budget_amount")},
          {"smallest_budget", first["budget_amount"]},
          {"largest_budget", (*curve.back())["budget_amount"]},
          {"decision_seconds", cost_to_reach(curve, "mean", target, "decision_seconds_mean")},
          {"unlike_cpus", first["unlike_cpus"]}};
}

}  // namespace

Target Target::parse(std::string_view text) {
  // A domain's label may hold '=' too.
  const std::size_t equals = text.rfind('=');
  const bool named = equals != std::string_view::npos;
  const auto value =
      parse_number(boost::trim_copy(std::string(text.substr(named ? equals + 1 : 0))));
  if (!value) {
    throw UsageError(
        fmt::format("a target is a return, such as 18.5, or DOMAIN=RETURN; got '{}'", text));
  }
  return {boost::trim_copy(std::string(text.substr(0, named ? equals : 0))), *value};
}

Json budgets_to_reach(const Json& cells, const std::vector<Target>& targets) {
  const std::vector<CellGroup> groups = group_cells(cells, [](const Json& cell) {
    return worlds_of(cell) + text_in(cell, "budget_unit") + contender_of(cell);
  });
  Json all = Json::array();
  for (const Target& target : targets) {
    if (!target.domain.empty()) require_named(cells, "domain", target.domain);
    for (const CellGroup& group : groups) {
      if (!target.domain.empty() && !is_named(cells[group.front()], "domain", target.domain)) {
        continue;
      }
      // A cell with no mean says nothing of its budget.
      BudgetCurve curve;
      for (const std::size_t index : group) {
        if (!std::isnan(number_in(cells[index], "mean"))) curve.push_back(&cells[index]);
      }
      std::ranges::sort(curve, {},
                        [](const Json* cell) { return number_in(*cell, "budget_amount"); });
      if (!curve.empty()) all.push_back(reach(curve, target.value));
    }
  }
  return all;
}

}  // namespace fogbench
