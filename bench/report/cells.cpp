#include "fogbench/bench/report/cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

std::set<std::string> names_of_measures(const Json& cells, bool in_series) {
  std::set<std::string> names;
  for (const Json& cell : cells) {
    for (const auto& measure : cell.at("measures").items()) {
      if (measure.key().ends_with(']') == in_series) names.insert(measure.key());
    }
  }
  return names;
}

}  // namespace

std::string text_in(const Json& object, const char* key) {
  return object.at(key).get<std::string>();
}

double number_in(const Json& object, const char* key) { return number_in(object.at(key)); }

Json json_of(const Estimate& estimate) {
  return {{"mean", estimate.value},
          {"stderr", estimate.standard_error},
          {"ci95_low", estimate.low},
          {"ci95_high", estimate.high}};
}

Estimate estimate_in(const Json& object) {
  return {number_in(object, "mean"), number_in(object, "stderr"), number_in(object, "ci95_low"),
          number_in(object, "ci95_high")};
}

int decimals_for(const Estimate& estimate) {
  // Less than this is the rounding of floats.
  if (!(estimate.standard_error > 1e-6 * std::abs(estimate.value))) return 2;
  return static_cast<int>(std::clamp(-std::floor(std::log10(estimate.standard_error)), 2.0, 6.0));
}

std::string estimate_text(const Estimate& estimate) {
  const int decimals = decimals_for(estimate);
  std::string mean = fixed_text(estimate.value, decimals);
  if (std::isnan(estimate.low)) return mean;
  return mean + ' ' + interval_text(estimate.low, estimate.high, decimals);
}

std::vector<CellGroup> group_cells(const Json& cells,
                                   const std::function<std::string(const Json&)>& key) {
  std::map<std::string, std::size_t> places;
  std::vector<CellGroup> groups;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto [place, is_new] = places.try_emplace(key(cells[index]), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(index);
  }
  return groups;
}

std::string worlds_of(const Json& cell) {
  const Json& resolved = cell.at("resolved");
  return to_line(resolved.at("domain")) + to_line(resolved.at("horizon")) + '\n';
}

std::string contender_of(const Json& cell) {
  const int threads = cell.at("threads").get<int>();
  return text_in(cell, "solver_label") + (threads > 1 ? fmt::format(", {} threads", threads) : "");
}

bool is_named(const Json& cell, const std::string& part, std::string_view name) {
  return text_in(cell, (part + "_label").c_str()) == name || text_in(cell, part.c_str()) == name;
}

void require_named(const Json& cells, const std::string& part, std::string_view name) {
  std::set<std::string> labels;
  for (const Json& cell : cells) {
    if (is_named(cell, part, name)) return;
    labels.insert(text_in(cell, (part + "_label").c_str()));
  }
  throw UsageError(
      fmt::format("the study has no {} '{}'; it has '{}'", part, name, fmt::join(labels, "', '")));
}

std::vector<std::string> measure_names(const Json& cells) {
  const std::set<std::string> names = names_of_measures(cells, false);
  return {names.begin(), names.end()};
}

bool has_series(const Json& cells) { return !names_of_measures(cells, true).empty(); }

}  // namespace fogbench
