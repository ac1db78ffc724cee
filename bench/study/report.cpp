#include "fogbench/bench/study/report.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/report/csv.hpp"
#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr std::array kLists = {"cells", "comparisons", "targets"};
constexpr std::array kPages = {"report.html", "report.md", "report.tex"};

bool first_line_has(const fs::path& file, std::string_view mark) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line.find(mark) != std::string::npos;
}

bool is_ours(const fs::path& file) {
  return first_line_has(file, file.extension() == ".csv" ? "\"unlike_cpus\"" : kReportMark);
}

// --out may be the folder of a paper, where these names are common.
void require_ours(const fs::path& file) {
  if (!fs::exists(file) || is_ours(file)) return;
  throw UsageError(fmt::format(
      "{} was not written by fogbench; move it, or give 'fogbench report' another --out",
      file.string()));
}

std::map<fs::path, std::string> table_files(const Json& summary, const Document& document,
                                            const fs::path& tables) {
  std::map<fs::path, std::string> files;
  for (const std::string list : kLists) {
    if (!summary[list].empty()) files[tables / (list + ".csv")] = as_csv(summary[list]);
  }
  for (const Document::Section& section : document.sections()) {
    files[tables / (section.name + ".tex")] = as_latex(section, document.notes);
  }
  return files;
}

// A table that an earlier report had, and this one lacks, would go on showing old numbers.
void remove_stale_tables(const fs::path& tables, const std::map<fs::path, std::string>& files) {
  for (const std::string name : {"measures", "comparisons", "targets", "cpus"}) {
    for (const fs::path& file : {tables / (name + ".tex"), tables / (name + ".csv")}) {
      if (!files.contains(file) && is_ours(file)) fs::remove(file);
    }
  }
}

std::vector<Document::Plot> draw(const Json& summary, const fs::path& folder) {
  std::vector<Document::Plot> plots;
  const auto add = [&](const std::string& name, const std::string& title) {
    const fs::path file = folder / (name + ".svg");
    if (fs::exists(file)) plots.push_back({name, title, read_file(file, kMaxReportBytes)});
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

void save_report(const Json& summary, const fs::path& folder) {
  Document document = Document::from(summary);
  const fs::path tables = folder / "tables";
  const auto files = table_files(summary, document, tables);
  make_output_folder(folder);
  for (const char* page : kPages) require_ours(folder / page);
  for (const auto& file : files) require_ours(file.first);

  replace_file(folder / "summary.json", to_page(summary));
  replace_file(folder / "summary.txt", as_text(document));
  make_output_folder(tables);
  for (const auto& [file, text] : files) replace_file(file, text);
  remove_stale_tables(tables, files);

  document.plots = draw(summary, folder);
  replace_file(folder / "report.html", as_html(document));
  replace_file(folder / "report.md", as_markdown(document));
  replace_file(folder / "report.tex", as_latex(document));
}

}  // namespace fogbench
