// fogbench report: the table and the plots of a result folder.

#include "fogbench/bench/study/report.hpp"

#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/summary.hpp"

namespace fogbench {
namespace {

class ReportCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.argument("DIR", folder_, "A folder that eval or run wrote");
    flags.text("--out", "DIR", target_, "Where the table and plots go (default: the same folder)");
  }

  void run(const Output& output) override {
    const Json summary = summarize(read_results(folder_));
    output.print(summary, summary_table(summary));
    save_report(summary, target_.empty() ? folder_ : target_);
  }

 private:
  std::string folder_;
  std::string target_;
};

const Registered<CommandEntry> kReport(
    command<ReportCommand>("report", "The table and plots of a result folder, from its rows"));

}  // namespace
}  // namespace fogbench
