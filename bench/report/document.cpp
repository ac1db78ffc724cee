#include "fogbench/bench/report/document.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

using Section = Document::Section;
using Entries = std::vector<Document::Entry>;

// As many as fit across a page.
constexpr std::size_t kDomainsAcross = 4;

// Marks a time budget that was not the same amount of work in all the cells of its domain.
std::string cpu_mark(const Json& object) { return object["unlike_cpus"] == true ? "!" : ""; }

std::string budget_text(const Json& object) { return text_in(object, "budget") + cpu_mark(object); }

Entries cell_row(const Json& cell) {
  std::string threads = to_line(cell["threads"]);
  if (cell["decisions"] > 0 && cell["threads_used"] < cell["threads"]) {
    threads = fmt::format("{} of {}", to_line(cell["threads_used"]), threads);
  }
  std::string episodes = to_line(cell["episodes"]);
  if (cell["episodes"] < cell["planned_episodes"]) {
    episodes += " of " + to_line(cell["planned_episodes"]);
  }
  const Estimate mean = estimate_in(cell);
  return {text_in(cell, "domain_label"),
          text_in(cell, "solver_label"),
          budget_text(cell),
          threads + (cell["oversubscribed"] == true ? "!" : ""),
          episodes,
          to_line(cell["failed"]),
          fixed_text(mean.value, decimals_for(mean)),
          fixed_text(mean.standard_error, decimals_for(mean)),
          interval_text(mean.low, mean.high, decimals_for(mean)),
          count_text(number_in(cell, "simulations_per_decision")),
          duration_text(number_in(cell, "decision_seconds_mean")),
          duration_text(number_in(cell, "decision_seconds_p99")),
          to_line(cell["overruns"]),
          to_line(cell["depletions"]),
          std::string(cell["repeatable"] == true ? "yes" : "no")};
}

Section cell_section(const Json& cells) {
  Section section{"cells",
                  "Every cell",
                  "Mean discounted return. Simulations, time and its 99th percentile are per "
                  "decision. An overrun is a decision that took over 1.05 times a time budget.",
                  {"domain", "solver", "budget", "threads", "episodes", "failed", "return", "s.e.",
                   "95% interval", "sims", "time", "p99", "overruns", "depleted", "repeats"},
                  2};
  for (const Json& cell : cells) section.rows.push_back(cell_row(cell));
  return section;
}

Section measure_section(const Json& cells) {
  const std::vector<std::string> names = measure_names(cells);
  Section section{"measures",
                  "Measures",
                  "Means of each episode's total, with 95% intervals. Measures leave out failed "
                  "episodes.",
                  {"domain", "solver", "budget", "return"},
                  2};
  if (names.empty()) return section;
  section.headings.insert(section.headings.end(), names.begin(), names.end());
  for (const Json& cell : cells) {
    Entries row = {text_in(cell, "domain_label"), contender_of(cell), budget_text(cell),
                   estimate_text(estimate_in(cell))};
    const Json& measures = cell["measures"];
    for (const std::string& name : names) {
      row.emplace_back(measures.contains(name) ? estimate_text(estimate_in(measures[name])) : "");
    }
    section.rows.push_back(std::move(row));
  }
  return section;
}

std::string p_text(double p) { return p < 0.001 ? "<0.001" : fixed_text(p, 3); }

Section comparison_section(const Json& summary) {
  Section section{
      "comparisons",
      "Paired differences",
      fmt::format("Return less the other solver's on the same worlds. Intervals and p are "
                  "corrected for {} comparison{} (Bonferroni).",
                  to_line(summary["corrected_for"]), summary["corrected_for"] == 1 ? "" : "s"),
      {"domain", "solver", "against", "budget", "episodes", "difference", "95% interval", "p",
       "verdict"},
      3};
  for (const Json& pair : summary["comparisons"]) {
    const Estimate gap = estimate_in(pair);
    const std::string side = gap.value > 0 ? "better" : "worse";
    section.rows.push_back(
        {text_in(pair, "domain_label"), text_in(pair, "solver"), text_in(pair, "against"),
         budget_text(pair), to_line(pair["episodes"]), fixed_text(gap.value, decimals_for(gap)),
         interval_text(gap.low, gap.high, decimals_for(gap)),
         p_text(number_in(pair, "p_corrected")), pair["differs"] == true ? side : "unclear"});
  }
  return section;
}

Entries target_row(const Json& reach) {
  const auto amount = [&](const char* key) {
    const double value = number_in(reach, key);
    if (reach["budget_unit"] == "seconds") return duration_text(value);
    return count_text(value) + (reach["budget_unit"] == "steps" ? " steps" : " sims");
  };
  const auto crossing = [&](const char* key) {
    if (std::isnan(number_in(reach, key))) return "over " + amount("largest_budget");
    return amount(key) + (reach[key] == reach["smallest_budget"] ? " or less" : "");
  };
  // One episode gives a mean, and no interval.
  const bool has_range =
      !std::isnan(number_in(reach, "budget_low")) || std::isnan(number_in(reach, "budget"));
  return {text_in(reach, "domain_label"),
          text_in(reach, "solver"),
          fmt::to_string(number_in(reach, "target")),
          crossing("budget") + cpu_mark(reach),
          has_range ? crossing("budget_low") : "n/a",
          has_range ? crossing("budget_high") : "n/a",
          duration_text(number_in(reach, "decision_seconds"))};
}

Section target_section(const Json& targets) {
  Section section{"targets",
                  "Time to reach a return",
                  "The budget at which the mean first reaches the target, and at which the ends of "
                  "its 95% interval do. Time is that of a decision there.",
                  {"domain", "solver", "target", "budget", "earliest", "latest", "time"},
                  2};
  for (const Json& reach : targets) section.rows.push_back(target_row(reach));
  return section;
}

Section cpu_section(const Json& cells) {
  Section section{"cpus",
                  "Returns by CPU",
                  "A time budget marked ! was spent on unlike CPUs. These are its parts.",
                  {"domain", "solver", "CPU", "budget", "episodes", "failed", "return"},
                  3};
  for (const Json& cell : cells) {
    for (const Json& part : cell.value("by_cpu", Json::array())) {
      section.rows.push_back({text_in(cell, "domain_label"), contender_of(cell),
                              text_in(part, "cpu_model"), text_in(cell, "budget"),
                              to_line(part["episodes"]), to_line(part["failed"]),
                              estimate_text(estimate_in(part))});
    }
  }
  return section;
}

Document::Entry headline_entry(const Json& cell) {
  std::string text = estimate_text(estimate_in(cell));
  if (cell["failed"] > 0) text += fmt::format(" ({} failed)", to_line(cell["failed"]));
  const bool doubtful = cell["unlike_cpus"] == true || cell["oversubscribed"] == true ||
                        cell["episodes"] < cell["planned_episodes"];
  return {text + (doubtful ? "!" : ""), cell["among_best"] == true};
}

// Rivals lie together: the rows go by budget, and then in the study's order.
Section headline(const Json& cells, std::span<const CellGroup> domains) {
  Section section{"returns",
                  "Returns",
                  "Mean discounted return with its 95% interval. Bold: the highest at its budget, "
                  "or not shown to be below it. For !, see the notes.",
                  {"budget", "solver"},
                  2};
  std::map<std::string, std::size_t> ranks;
  std::map<std::tuple<std::string, double, std::size_t>, Entries> rows;
  for (const CellGroup& domain : domains) {
    for (const std::size_t index : domain) {
      const Json& cell = cells[index];
      const std::size_t rank = ranks.emplace(contender_of(cell), ranks.size()).first->second;
      Entries& row = rows[{text_in(cell, "budget_unit"), number_in(cell, "budget_amount"), rank}];
      if (row.empty()) row = {text_in(cell, "budget"), contender_of(cell)};
      row.resize(2 + domains.size(), std::string());
      row[section.headings.size()] = headline_entry(cell);
    }
    section.headings.push_back(text_in(cells[domain.front()], "domain_label"));
  }
  for (auto& row : rows) section.rows.push_back(std::move(row.second));
  return section;
}

std::vector<Section> headlines_of(const Json& cells) {
  const std::vector<CellGroup> domains = group_cells(cells, worlds_of);
  std::vector<Section> sections;
  for (std::size_t first = 0; first < domains.size(); first += kDomainsAcross) {
    const std::size_t count = std::min(kDomainsAcross, domains.size() - first);
    sections.push_back(headline(cells, std::span(domains).subspan(first, count)));
    if (first == 0) continue;
    sections.back().name += fmt::format("-{}", sections.size());
    sections.back().title += fmt::format(", part {}", sections.size());
  }
  return sections;
}

std::string origin_of(const Json& summary) {
  const auto said = [&](const char* part, const char* key) {
    return summary[part].contains(key) && summary[part][key].is_string()
               ? text_in(summary[part], key)
               : "unknown";
  };
  return fmt::format("Seed {}. Started with fogbench {} (commit {}, {}, {}) on {}.",
                     to_line(summary["seed"]), said("build", "version"), said("build", "commit"),
                     said("build", "compiler"), said("build", "simd_target"),
                     said("host", "cpu_model"));
}

}  // namespace

Document Document::from(const Json& summary) {
  const Json& cells = summary["cells"];
  Document document{origin_of(summary),
                    summary["notes"].get<std::vector<std::string>>(),
                    headlines_of(cells),
                    {cell_section(cells)}};
  for (const Section& section : {measure_section(cells), comparison_section(summary),
                                 target_section(summary["targets"]), cpu_section(cells)}) {
    if (!section.rows.empty()) document.details.push_back(section);
  }
  return document;
}

std::vector<Section> Document::sections() const {
  std::vector<Section> all = headlines;
  all.insert(all.end(), details.begin(), details.end());
  return all;
}

std::string as_text(const Document& document) {
  std::string text;
  for (const Section& section : document.details) {
    if (!text.empty()) text += fmt::format("\n{}\n{}\n", section.title, section.caption);
    Table table(section.headings, section.text_columns);
    for (const Entries& row : section.rows) {
      std::vector<std::string> texts(row.size());
      std::ranges::transform(row, texts.begin(), &Document::Entry::text);
      table.add(std::move(texts));
    }
    text += table.text();
  }
  for (const std::string& note : document.notes) text += "! " + printable(note) + '\n';
  return text;
}

}  // namespace fogbench
