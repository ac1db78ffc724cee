#include "fogbench/bench/study/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

std::vector<std::string> table_row(const Json& cell) {
  const auto number = [&](const char* key) { return number_in(cell[key]); };
  std::string threads = to_line(cell["threads"]);
  if (cell["decisions"] > 0 && cell["threads_used"] < cell["threads"]) {
    threads = fmt::format("{} of {}", to_line(cell["threads_used"]), threads);
  }
  std::string episodes = to_line(cell["episodes"]);
  if (cell["episodes"] < cell["planned_episodes"]) {
    episodes += " of " + to_line(cell["planned_episodes"]);
  }
  return {cell["domain_label"].get<std::string>(),
          cell["solver_label"].get<std::string>(),
          cell["budget"].get<std::string>(),
          threads + (cell["oversubscribed"] == true ? "!" : ""),
          episodes,
          to_line(cell["failed"]),
          fixed_text(number("mean"), 2),
          fixed_text(number("stderr"), 2),
          interval_text(number("ci95_low"), number("ci95_high")),
          count_text(number("simulations_per_decision")),
          duration_text(number("decision_seconds_mean")),
          duration_text(number("decision_seconds_p99")),
          to_line(cell["depletions"]),
          cell["repeatable"] == true ? "yes" : "no"};
}

}  // namespace

std::string summary_table(const Json& summary) {
  Table table({"domain", "solver", "budget", "threads", "episodes", "failed", "return", "s.e.",
               "95% interval", "sims", "time", "p99", "depleted", "repeats"},
              2);
  for (const Json& cell : summary["cells"]) table.add(table_row(cell));
  std::string text = table.text();
  for (const Json& note : summary["notes"])
    text += "! " + printable(note.get<std::string>()) + '\n';
  return text;
}

void save_report(const Json& summary, const std::filesystem::path& folder) {
  make_output_folder(folder);
  replace_file(folder / "summary.json", to_page(summary));
  replace_file(folder / "summary.txt", summary_table(summary));
  draw_plots("returns", folder / "summary.json", folder);
}

}  // namespace fogbench
