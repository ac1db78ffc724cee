// fogbench report: the tables and the plots of a result folder.

#include "fogbench/bench/study/report.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/summary.hpp"

namespace fogbench {
namespace {

// The saved file that a format prints. Text is printed before anything is saved.
std::string file_of_format(const std::string& format) {
  const std::map<std::string, std::string> files = {{"text", ""},
                                                    {"csv", "tables/cells.csv"},
                                                    {"markdown", "report.md"},
                                                    {"latex", "report.tex"},
                                                    {"html", "report.html"}};
  if (const auto found = files.find(format); found != files.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const auto& file : files) names.push_back(file.first);
  throw_unknown_name("format", format, names);
}

class ReportCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.argument("DIR", folder_, "A folder that eval or run wrote");
    flags.text("--out", "DIR", out_, "Where the tables and plots go (default: the same folder)");
    flags.text("--baseline", "SOLVER", questions_.baseline,
               "Compare each solver with the one of this label, not with all the others");
    flags
        .add("--target", "[DOMAIN=]RETURN",
             "Find the budget at which each solver reaches this return; may repeat",
             [this](const std::string& text) { questions_.targets.push_back(Target::parse(text)); })
        .repeatable();
    flags.add("--format", "F",
              "What to print: text (the default), csv, markdown, latex or html. All are saved",
              [this](const std::string& format) { printed_ = file_of_format(format); });
  }

  void run(const Output& output) override {
    const Json summary = summarize(read_results(folder_), questions_);
    const std::filesystem::path out = out_.empty() ? folder_ : out_;
    if (printed_.empty()) output.print(summary, as_text(Document::from(summary)));
    const ReportFiles files = save_report(summary, out);
    if (!printed_.empty()) {
      output.print(summary, files.at(printed_));
      for (const Json& note : summary["notes"]) tell(note.get<std::string>());
    }
    tell("the whole report is " + (out / "report.html").string());
  }

 private:
  std::string folder_;
  std::string out_;
  std::string printed_;
  Questions questions_;
};

const Registered<CommandEntry> kReport(
    command<ReportCommand>("report", "The tables and plots of a result folder, from its rows"));

}  // namespace
}  // namespace fogbench
