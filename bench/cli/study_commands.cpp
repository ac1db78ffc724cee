// fogbench eval and run: two ways to the same table.

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/report.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/study_file.hpp"
#include "fogbench/bench/study/study_run.hpp"

namespace fogbench {
namespace {

// Every row is on disk as soon as its episode ends, so there is nothing to do but say so.
extern "C" void say_how_to_resume(int signal) {
  constexpr std::string_view kText = "\nfogbench: stopped; the same command resumes the study\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kText.data(), kText.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// The flags and the ending that eval and run share.
class StudyCommand : public Command {
 protected:
  Flag& describe_run(Flags& flags) {
    flags.jobs(options_.jobs);
    flags.integer("--timeout", timeout_seconds_, 1, kMaxTimeoutSeconds,
                  "Seconds after which one step counts as hung (default: 300 and more)");
    flags.add("--trace", "FILE", "Also write every step, as JSON Lines",
              [this](const std::string& value) { options_.trace = value; });
    return flags.add("--out", "DIR", "The folder for rows, table and plots; resumed if it has some",
                     [this](const std::string& value) { options_.folder = value; });
  }

  void describe_shard(Flags& flags) {
    flags.add("--shard", "i/n", "Play only the i-th of n parts, counting from 1",
              [this](const std::string& value) {
                options_.shard = Shard::parse(value);
                options_.joins_ranks = false;  // The user has divided the study already.
              });
  }

  void prepare_to_resume() const { load_plugins_to_resume(options_.folder); }

  void play(Study study, const Output& output) const {
    study.traced = !options_.trace.empty();
    if (timeout_seconds_ > 0) study.timeout_seconds = timeout_seconds_;
    // A shell starts a background job with Ctrl-C ignored, and that must stand.
    if (!options_.folder.empty() && std::signal(SIGINT, say_how_to_resume) == SIG_IGN) {
      std::signal(SIGINT, SIG_IGN);
    }
    const Json summary = run_study(study, options_);
    if (summary.is_null()) return;
    output.print(summary, summary_table(summary));
    if (options_.shard.count > 1) {
      tell("when all the shards have ended, 'fogbench report' writes the table and the plots");
    } else if (!options_.folder.empty()) {
      save_report(summary, options_.folder);
    }
    for (const Json& cell : summary["cells"]) {
      if (cell["failed"] == 0 || cell["failed"] < cell["episodes"]) continue;
      throw std::runtime_error(fmt::format("every episode of {} failed ({})", cell_name(cell),
                                           cell["first_error"].get<std::string>()));
    }
  }

 private:
  RunOptions options_{.joins_ranks = true};
  int timeout_seconds_ = 0;
};

class EvalCommand final : public StudyCommand {
 public:
  void describe(Flags& flags) override {
    flags.domain(setting_.domain);
    flags.texts("SOLVER", "TEXT", solvers_, "The solvers to compare").required();
    flags
        .add("--budget", "B", "For one decision: 10ms, 1s, 65536sims or 1e6steps; may repeat",
             [this](const std::string& value) { budgets_.push_back(Budget::parse(value)); })
        .required()
        .repeatable();
    flags.integer("--episodes", episodes_, 1, kMaxEpisodes, "For each solver and budget");
    flags.threads(setting_.threads);
    flags.belief(setting_.belief);
    flags.horizon(setting_.horizon);
    flags.seed(study_.seed);
    describe_run(flags);
  }

  void run(const Output& output) override {
    prepare_to_resume();
    for (const std::string& solver : solvers_) {
      setting_.solver = solver;
      for (const Budget& budget : budgets_) study_.add({setting_, budget, episodes_});
    }
    play(study_, output);
  }

 private:
  Study study_;
  Setting setting_;
  std::vector<std::string> solvers_;
  std::vector<Budget> budgets_;
  std::int64_t episodes_ = 100;
};

class RunCommand final : public StudyCommand {
 public:
  void describe(Flags& flags) override {
    flags.argument("STUDY", file_, "A TOML file; see docs/studies.md");
    describe_run(flags).required();
    describe_shard(flags);
    flags.add("--seed", "N", "In place of the study's own", [this](const std::string& value) {
      seed_ = parse_integer("--seed", value, 0, kMaxSeed);
    });
  }

  void run(const Output& output) override {
    Study study = parse_study(read_file(file_, kMaxStudyBytes), file_,
                              Machine::here().usable_cores(), [this] { prepare_to_resume(); });
    study.seed = seed_.value_or(study.seed);
    play(std::move(study), output);
  }

 private:
  std::string file_;
  std::optional<std::uint64_t> seed_;
};

const Registered<CommandEntry> kEval(
    command<EvalCommand>("eval", "Compare solvers on one domain: a study without a file"));
const Registered<CommandEntry> kRun(command<RunCommand>("run", "Run or resume a study file"));

}  // namespace
}  // namespace fogbench
