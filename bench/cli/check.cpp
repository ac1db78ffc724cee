// fogbench check: the common tests, on the user's own domains and solvers.

#include "fogbench/bench/check/check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

struct Subject {
  std::string_view kind;
  std::string text;
  std::vector<Check> checks;
};

Subject domain_subject(const std::string& text) { return {"domain", text, domain_checks(text)}; }

Subject solver_subject(const std::string& text) {
  Subject subject{"solver", text, solver_checks(text)};
  subject.checks.push_back(deadline_check(text));
  return subject;
}

Subject subject_named(const std::string& text) {
  std::vector<std::string> solvers;
  for (const SolverEntry* entry : Registry<SolverEntry>::entries()) {
    solvers.push_back(entry->about.name);
  }
  if (std::ranges::contains(solvers, Spec(text).name)) {
    Registry<SolverEntry>::configure(text);
    return solver_subject(text);
  }
  try {
    const Domain domain(text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}. The solvers are {}", error.what(), fmt::join(solvers, ", ")));
  }
  return domain_subject(text);
}

// Each at its defaults and as each of its examples.
std::vector<Subject> subjects_in_plugins() {
  std::vector<Subject> subjects;
  for (const Plugin& plugin : loaded_plugins()) {
    for (const std::string& text : Registry<DomainEntry>::examples()) {
      if (!std::ranges::contains(plugin.domains, Spec(text).name)) continue;
      subjects.push_back(domain_subject(text));
    }
    for (const std::string& text : Registry<SolverEntry>::examples()) {
      if (!std::ranges::contains(plugin.solvers, Spec(text).name)) continue;
      subjects.push_back(solver_subject(text));
    }
  }
  return subjects;
}

// In a process of its own, so that a crash or a hang is one more thing to report.
Json outcome_of(const Check& check, int timeout_seconds) {
  ChildProcess child([&](const std::string&, const ChildProcess::Pulse&) { return check.run(); });
  try {
    const std::string reason = child.ask("", timeout_seconds);
    if (reason.empty()) return {{"claim", check.claim}, {"result", "passed"}};
    return {{"claim", check.claim}, {"result", "skipped"}, {"reason", reason}};
  } catch (const std::runtime_error& error) {
    return {{"claim", check.claim},
            {"result", "failed"},
            {"reason", error.what()},
            {"advice", check.advice}};
  }
}

std::string lines_of(const Json& outcome) {
  const auto field = [&](const char* key) { return printable(outcome[key].get<std::string>()); };
  if (outcome["result"] == "passed") return fmt::format("  ok       {}\n", field("claim"));
  if (outcome["result"] == "skipped") {
    return fmt::format("  skipped  {}: {}\n", field("claim"), field("reason"));
  }
  return fmt::format("  FAILED   {}\n           Seen: {}.\n           {}\n", field("claim"),
                     field("reason"), field("advice"));
}

class CheckCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.texts("NAME", "TEXT", names_,
                "Domains and solvers, with any options (default: all that the plug-ins add)");
    flags.integer("--timeout", timeout_seconds_, 1, kMaxTimeoutSeconds,
                  "Seconds after which one check counts as hung");
  }

  void run(const Output& output) override {
    std::vector<Subject> subjects = names_.empty() ? subjects_in_plugins() : std::vector<Subject>();
    for (const std::string& name : names_) subjects.push_back(subject_named(name));
    if (subjects.empty()) throw UsageError("name a domain or a solver to check, or a --plugin");

    Json all = {{"passed", 0}, {"failed", 0}, {"skipped", 0}, {"checks", Json::array()}};
    std::string text;
    for (const Subject& subject : subjects) {
      text += fmt::format("{} {}\n", subject.kind, printable(subject.text));
      for (const Check& check : subject.checks) {
        Json outcome = outcome_of(check, timeout_seconds_);
        text += lines_of(outcome);
        Json& count = all[outcome["result"].get<std::string>()];
        count = count.get<int>() + 1;
        outcome[subject.kind] = subject.text;
        all["checks"].push_back(std::move(outcome));
      }
    }
    output.print(all,
                 text + fmt::format("{} passed, {} failed, {} skipped\n", to_line(all["passed"]),
                                    to_line(all["failed"]), to_line(all["skipped"])));
    if (all["failed"] > 0) throw std::runtime_error("some checks failed");
  }

 private:
  std::vector<std::string> names_;
  int timeout_seconds_ = 120;
};

const Registered<CommandEntry> kCheck(
    command<CheckCommand>("check", "Test your own domain or solver, and explain what fails"));

}  // namespace
}  // namespace fogbench
