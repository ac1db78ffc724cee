#include "fogbench/bench/report/comparisons.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"

namespace fogbench {
namespace {

// The pairs of a larger group are too many to read, so its cells are listed against its best only.
// The data chose that one, so the correction still counts every pair.
constexpr std::size_t kMostListedInFull = 5;

using Pair = std::pair<std::size_t, std::size_t>;

// Those with a rival, each from the highest mean to the lowest. Cells with no mean come last.
std::vector<CellGroup> ranked_groups(const Json& cells) {
  std::vector<CellGroup> groups = group_cells(
      cells, [](const Json& cell) { return worlds_of(cell) + text_in(cell, "budget"); });
  std::erase_if(groups, [](const CellGroup& group) { return group.size() < 2; });
  for (CellGroup& group : groups) {
    std::ranges::stable_sort(group, std::greater(), [&](std::size_t index) {
      const double mean = number_in(cells[index], "mean");
      return std::isnan(mean) ? -HUGE_VAL : mean;
    });
  }
  return groups;
}

void list_pairs(const CellGroup& group, std::vector<Pair>& pairs) {
  const std::size_t leaders = group.size() > kMostListedInFull ? 1 : group.size();
  for (std::size_t better = 0; better < leaders; ++better) {
    for (std::size_t worse = better + 1; worse < group.size(); ++worse) {
      pairs.emplace_back(group[better], group[worse]);
    }
  }
}

// If the baseline has several cells here, the study's first stands for it.
void list_against(const Json& cells, const CellGroup& group, const std::string& baseline,
                  std::vector<Pair>& pairs) {
  std::size_t base = cells.size();
  for (const std::size_t index : group) {
    if (is_named(cells[index], "solver", baseline)) base = std::min(base, index);
  }
  for (const std::size_t index : group) {
    if (base < cells.size() && index != base) pairs.emplace_back(index, base);
  }
}

Json comparison(const Json& cells, const std::vector<Returns>& returns, Pair pair, double family) {
  const Json& cell = cells[pair.first];
  const Json& other = cells[pair.second];
  const std::vector<double> differences =
      paired_differences(returns[pair.first], returns[pair.second]);
  const SampleMean difference(differences);
  const double p = difference.p_value();
  Json fields = {{"domain_label", cell["domain_label"]},
                 {"budget", cell["budget"]},
                 {"solver", contender_of(cell)},
                 {"against", contender_of(other)},
                 {"cell", cell["id"]},
                 {"against_cell", other["id"]},
                 {"episodes", differences.size()}};
  fields.update(json_of(difference.estimate(kMissChance / family)));
  fields["p"] = p;
  fields["p_corrected"] = std::min(p * family, 1.0);
  fields["differs"] = p * family < kMissChance;
  fields["unlike_cpus"] = cell["unlike_cpus"];
  return fields;
}

}  // namespace

std::vector<double> paired_differences(const Returns& one, const Returns& other) {
  std::vector<double> differences;
  std::size_t place = 0;
  for (std::size_t index = 0; index < one.episodes.size(); ++index) {
    while (place < other.episodes.size() && other.episodes[place] < one.episodes[index]) ++place;
    if (place < other.episodes.size() && other.episodes[place] == one.episodes[index]) {
      differences.push_back(one.values[index] - other.values[place]);
    }
  }
  return differences;
}

Json compare(Json& cells, const std::vector<Returns>& returns, const std::string& baseline) {
  if (!baseline.empty()) require_named(cells, "solver", baseline);
  const std::vector<CellGroup> groups = ranked_groups(cells);
  std::size_t all_pairs = 0;
  std::vector<Pair> pairs;
  for (const CellGroup& group : groups) {
    all_pairs += group.size() * (group.size() - 1) / 2;
    if (baseline.empty()) {
      list_pairs(group, pairs);
    } else {
      list_against(cells, group, baseline, pairs);
    }
  }

  for (Json& cell : cells) cell["among_best"] = nullptr;
  for (const CellGroup& group : groups) {
    for (const std::size_t index : group) {
      const SampleMean lead(paired_differences(returns[group.front()], returns[index]));
      cells[index]["among_best"] = lead.p_value() * static_cast<double>(all_pairs) >= kMissChance;
    }
  }

  const std::size_t family = baseline.empty() ? all_pairs : pairs.size();
  Json comparisons = Json::array();
  for (const Pair& pair : pairs) {
    comparisons.push_back(comparison(cells, returns, pair, static_cast<double>(family)));
  }
  return {{"comparisons", std::move(comparisons)}, {"corrected_for", family}};
}

}  // namespace fogbench
