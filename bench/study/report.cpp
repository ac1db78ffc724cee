#include "fogbench/bench/study/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/report/csv.hpp"
#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/own_file.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPlotBytes = std::size_t{1} << 30;

// A CSV file has no room for a comment, so one of its headings stands in.
std::string_view mark_of(std::string_view name) {
  return name.ends_with(".csv") ? "\"unlike_cpus\"" : kReportMark;
}

ReportFiles files_of(const Json& summary, const Document& document) {
  ReportFiles files = {{"report.html", as_html(document)},
                       {"report.md", as_markdown(document)},
                       {"report.tex", as_latex(document)}};
  for (const std::string list : {"cells", "comparisons", "targets"}) {
    if (!summary[list].empty()) files["tables/" + list + ".csv"] = as_csv(summary[list]);
  }
  for (const Document::Section& section : document.sections()) {
    files["tables/" + section.name + ".tex"] = as_latex(section, document.notes);
  }
  return files;
}

// A table that an earlier report had, and this one lacks, would go on showing old numbers.
void remove_stale_tables(const fs::path& folder, const ReportFiles& files) {
  for (const std::string table : {"measures", "comparisons", "targets", "cpus"}) {
    for (const std::string& name : {"tables/" + table + ".tex", "tables/" + table + ".csv"}) {
      if (!files.contains(name) && has_mark(folder / name, mark_of(name)))
        fs::remove(folder / name);
    }
  }
}

std::vector<Document::Plot> draw(const Json& summary, const fs::path& folder) {
  std::vector<Document::Plot> plots;
  const auto add = [&](const std::string& name, const std::string& title) {
    const fs::path file = folder / (name + ".svg");
    if (fs::exists(file)) plots.push_back({name, title, read_file(file, kMaxPlotBytes)});
  };
  const fs::path data = folder / "summary.json";
  if (!draw_plots("report", data, folder)) return plots;
  for (const Json& sweep : summary["sweeps"]) {
    add(text_in(sweep, "plot"),
        fmt::format("Return against the {}'s {}", text_in(sweep, "of"), text_in(sweep, "option")));
  }
  add("return-vs-budget", "Return against budget");
  if (!summary["comparisons"].empty()) add("differences", "Differences in return");
  if (has_series(summary["cells"]) && draw_plots("trials", data, folder)) {
    add("trust-vs-trial", "Trial by trial");
  }
  return plots;
}

}  // namespace

std::string summary_table(const Json& summary) {
  constexpr std::size_t kMostPairs = 12;
  Document document = Document::from(summary);
  const std::size_t pairs = summary["comparisons"].size();
  if (pairs <= kMostPairs) return as_text(document);
  std::erase_if(document.details, [](const auto& part) { return part.name == "comparisons"; });
  return as_text(document) +
         fmt::format("The {} paired differences are in the report, and in --json.\n", pairs);
}

ReportFiles save_report(const Json& summary, const fs::path& folder) {
  Document document = Document::from(summary);
  make_output_folder(folder);
  replace_file(folder / "summary.json", to_page(summary));
  replace_file(folder / "summary.txt", as_text(document));
  document.plots = draw(summary, folder);

  ReportFiles files = files_of(summary, document);
  for (const auto& [name, text] : files) {
    try {
      prepare_to_replace(folder / name, mark_of(name));
      replace_file(folder / name, text);
    } catch (const UsageError& error) {
      tell(error.what());
    }
  }
  remove_stale_tables(folder, files);
  return files;
}

}  // namespace fogbench
