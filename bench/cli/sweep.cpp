// fogbench sweep: the time and memory of every part, on small and large inputs, worst first.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/speed/timing.hpp"
#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

class ScratchFolder {
 public:
  ScratchFolder() : path_(std::filesystem::temp_directory_path() / "fogbench-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw_errno("cannot make " + path_);
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] std::filesystem::path path() const { return path_; }

 private:
  std::string path_;
};

// Failures, then the slowest against the plain loop, then those whose time grows the most.
std::pair<int, double> rank_of(const Json& job) {
  if (!job.contains("time_growth")) return {0, 0};
  if (!job["against_plain"].is_null()) return {1, number_in(job["against_plain"])};
  return {2, -number_in(job["time_growth"])};
}

std::string family_table(const std::string& family, const std::vector<Json>& jobs) {
  Table table({family, "sizes", "small", "large", "growth", "in all", "MB", "MB", "against plain"},
              2);
  std::string errors;
  for (const Json& job : jobs) {
    const auto name = job["name"].get<std::string>();
    if (!job.contains("time_growth")) {
      const char* key = job.contains("error") ? "error" : "refused";
      errors += printable(fmt::format("{}, {}: {}", name, key, job[key].get<std::string>())) + '\n';
      continue;
    }
    const Json& small = job["small"];
    const Json& large = job["large"];
    table.add(
        {name, small["size"].get<std::string>() + ", " + large["size"].get<std::string>(),
         duration_text(number_in(small["seconds"])), duration_text(number_in(large["seconds"])),
         fixed_text(number_in(job["time_growth"]), 2),
         duration_text(number_in(large["wall_seconds"])),
         fixed_text(number_in(small["megabytes"]), 0), fixed_text(number_in(large["megabytes"]), 0),
         fixed_text(number_in(job["against_plain"]), 2)});
  }
  return table.text() + errors + '\n';
}

class SweepCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.texts("DOMAIN", "TEXT", domains_, "Time only the solvers and the filter, on these");
    flags.list("--only", "Some of planner, offline, filter, reader, learner and report",
               [this](std::vector<std::string> words) {
                 for (const std::string& word : words) {
                   if (!std::ranges::contains(speed::kFamilies, word)) {
                     throw_unknown_name("family", word, speed::kFamilies);
                   }
                 }
                 families_ = std::move(words);
               });
    flags.budget(budget_, "The time of a large decision (default 10ms); a small one has 100us");
    flags.integer("--timeout", timeout_seconds_, 1, kMaxTimeoutSeconds,
                  "Seconds after which one command is given up");
  }

  void run(const Output& output) override {
    const std::vector<speed::Job> jobs = chosen_jobs();
    const ScratchFolder scratch;
    std::vector<Json> timed;
    {
      Progress progress;
      for (const speed::Job& job : jobs) {
        progress.show(static_cast<double>(timed.size()) / static_cast<double>(jobs.size()),
                      job.name);
        timed.push_back(speed::time_job(job, scratch.path(), timeout_seconds_));
      }
    }
    std::ranges::stable_sort(timed, {}, rank_of);

    std::string text;
    for (const std::string& family : speed::kFamilies) {
      std::vector<Json> own = timed;
      std::erase_if(own, [&](const Json& job) { return job["family"] != family; });
      if (!own.empty()) text += family_table(family, own);
    }
    output.print({{"jobs", timed}}, text);
  }

 private:
  [[nodiscard]] std::vector<speed::Job> chosen_jobs() const {
    const Budget budget = budget_.value_or(Budget::parse("10ms"));
    if (budget.counted()) throw UsageError("the sweep's --budget must be a time, such as 10ms");
    std::vector<speed::Job> jobs =
        domains_.empty() ? speed::fixed_jobs() : std::vector<speed::Job>();
    const bool needs_domains = std::ranges::any_of(families_, [](const std::string& family) {
      return family == "planner" || family == "offline" || family == "filter";
    });
    for (const std::string& domain : domains_.empty() ? speed::usual_domains() : domains_) {
      if (!needs_domains) break;
      // Commands run in a scratch folder.
      const bool is_file = domain.find_first_of("./") != std::string::npos &&
                           std::filesystem::is_regular_file(domain);
      jobs.append_range(
          speed::jobs_on(is_file ? std::filesystem::absolute(domain).string() : domain, budget));
    }
    std::erase_if(jobs,
                  [&](const auto& job) { return !std::ranges::contains(families_, job.family); });
    if (jobs.empty()) throw UsageError("--only leaves nothing to time on these domains");
    return jobs;
  }

  std::vector<std::string> domains_;
  std::vector<std::string> families_ = speed::kFamilies;
  std::optional<Budget> budget_;
  int timeout_seconds_ = 120;
};

const Registered<CommandEntry> kSweep(
    command<SweepCommand>("sweep", "Time every part on small and large inputs, worst first"));

}  // namespace
}  // namespace fogbench
