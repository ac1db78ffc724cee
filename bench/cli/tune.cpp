// fogbench tune: the same effort on each solver's options, and a study that uses the result.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/own_file.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/bench/tune/tuner.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMark = "# Written by fogbench tune";

bool was_tuned(const Json& result) { return !result["ranges"].empty(); }

std::string notes_on(const Json& result) {
  const std::string name = text_in(result, "given") + " at " + text_in(result, "budget");
  std::string notes;
  const auto note = [&](const std::string& text) {
    notes += printable(fmt::format("! {}: {}", name, text)) + '\n';
  };
  if (!was_tuned(result)) {
    note("none of its open options has a range to tune; --range gives one.");
    return notes;
  }
  if (result["failed"] > 0) {
    note(fmt::format("{} episodes failed, and counted against their candidates ({}).",
                     to_line(result["failed"]), text_in(result, "first_error")));
  }
  if (result["oversubscribed"] == true) note("it ran with more threads than CPUs.");
  return notes;
}

std::string table_of(const Json& tuned) {
  Table scores({"solver", "budget", "candidates", "decisions", "time", "as given", "finalist",
                "gain, 95% interval"},
               1);
  Table chosen({}, 2);
  std::string notes;
  for (const Json& result : tuned) {
    chosen.add({text_in(result, "budget"), text_in(result, "solver")});
    notes += notes_on(result);
    if (!was_tuned(result)) continue;
    const Estimate gain = estimate_in(result["gain"]);
    scores.add({text_in(result, "given"), text_in(result, "budget"), to_line(result["candidates"]),
                to_line(result["decisions"]), duration_text(number_in(result, "seconds")),
                fixed_text(number_in(result, "given_mean"), decimals_for(gain)),
                fixed_text(number_in(result, "finalist_mean"), decimals_for(gain)),
                estimate_text(gain)});
  }
  if (std::ranges::none_of(tuned, was_tuned)) return notes;
  return fmt::format("{}\nChosen, by mean return on the final's fresh episodes:\n{}{}",
                     scores.text(), chosen.text(), notes);
}

class TuneCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(setting_.domain);
    flags.texts("SOLVER", "TEXT", solvers_, "The solvers; an option that is set here stays so")
        .required();
    flags
        .add("--budget", "B", "For one decision; may repeat, and each is tuned for apart",
             [this](const std::string& value) { budgets_.push_back(Budget::parse(value)); })
        .required()
        .repeatable();
    flags.integer("--decisions", effort_.decisions, 1, kMaxTuningDecisions,
                  "For each solver and budget (default: 1000 times the horizon)");
    flags.integer("--candidates", effort_.candidates, 1, kMaxCandidates, "Sets of options to try");
    flags
        .add("--range", "KEY=LOW..HIGH",
             "In place of an option's own range; also as KEY=A,B,C; may repeat",
             [this](const std::string& value) { ranges_.push_back(Range::parse(value)); })
        .repeatable();
    flags.text("--out", "FILE", out_, "Write a study of the tuned solvers");
    flags.threads(setting_.threads);
    flags.belief(setting_.belief);
    flags.horizon(setting_.horizon);
    flags.seed(study_.seed);
    flags.jobs(effort_.jobs);
    flags.integer("--timeout", study_.timeout_seconds, 1, kMaxTimeoutSeconds,
                  "Seconds after which one step counts as hung (default: 300 and more)");
  }

  void run(const Output& output) override {
    for (const std::string& solver : solvers_) {
      setting_.solver = solver;
      for (const Budget& budget : budgets_) study_.add({setting_, budget, 1});
    }
    const Tuner tuner(study_, ranges_, effort_);
    if (!out_.empty()) prepare_to_replace(out_, kMark);

    Json tuned = Json::array();
    for (std::size_t cell = 0; cell < study_.cells().size(); ++cell) {
      tuned.push_back(tuner.tune(cell));
      // Saved as it goes, so that an interruption loses only one solver.
      if (!out_.empty()) replace_file(out_, study_text(tuner, tuned));
    }
    output.print({{"domain", setting_.domain},
                  {"seed", study_.seed},
                  {"decisions", tuner.decisions()},
                  {"tuned", tuned}},
                 table_of(tuned));
  }

 private:
  // A JSON string or list of strings is also TOML.
  [[nodiscard]] std::string study_text(const Tuner& tuner, const Json& tuned) const {
    std::string text = fmt::format("{}: --seed {} --decisions {} --candidates {}\n", kMark,
                                   study_.seed, tuner.decisions(), effort_.candidates);
    if (tuned.size() < study_.cells().size()) text += "# Unfinished: some solvers are missing.\n";
    const auto set = [&](std::string_view key, const Json& value) {
      text += fmt::format("{} = {}\n", key, to_line(value));
    };
    // A study's paths start from its own folder, so that it can move with its repository.
    const auto from_study = [&](const fs::path& file) {
      const fs::path path = fs::proximate(fs::absolute(file), fs::absolute(out_).parent_path());
      return (path.has_parent_path() ? path : "." / path).string();
    };
    Json plugins = Json::array();
    for (const Plugin& plugin : loaded_plugins()) plugins.push_back(from_study(plugin.path));
    if (!plugins.empty()) set("plugins", plugins);
    set("domains", tuner.domain_is_file() ? from_study(setting_.domain) : setting_.domain);
    set("episodes", 1000);
    if (setting_.horizon > 0) set("horizon", setting_.horizon);
    for (const Json& result : tuned) {
      text += "\n[[solvers]]\n";
      set("solver", result["solver"]);
      set("label", result["given"]);
      set("budgets", result["budget"]);
      if (setting_.threads > 1) set("threads", setting_.threads);
      if (!setting_.belief.empty()) set("belief", setting_.belief);
    }
    return text;
  }

  Study study_;
  Setting setting_;
  std::vector<std::string> solvers_;
  std::vector<Budget> budgets_;
  std::vector<Range> ranges_;
  TuningEffort effort_;
  std::string out_;
};

const Registered<CommandEntry> kTune(
    command<TuneCommand>("tune", "Find good options for each solver, with equal compute"));

}  // namespace
}  // namespace fogbench
