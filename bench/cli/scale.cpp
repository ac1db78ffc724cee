// fogbench scale: how speed and return change with threads. See docs/scaling.md.

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/scale/filter_scaling.hpp"
#include "fogbench/bench/scale/scale_table.hpp"
#include "fogbench/bench/scale/search_scaling.hpp"
#include "fogbench/bench/scale/thread_counts.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/bench/study/provenance.hpp"
#include "fogbench/bench/study/study_run.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/belief/particle_filter.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxRounds = 1000;
const std::vector<std::string> kParts = {"filter", "search", "return", "simulated"};

// Ascending and from 1, which every comparison needs.
void counts_flag(Flags& flags, const std::string& name, std::vector<int>& target,
                 const std::string& help) {
  flags.list(name, help, [name, &target](const std::vector<std::string>& words) {
    std::set<int> counts = {1};
    for (const std::string& word : words) {
      counts.insert(static_cast<int>(parse_integer(name, word, 1, kMaxThreads)));
    }
    target.assign(counts.begin(), counts.end());
  });
}

fs::path unused_folder() {
  for (int number = 1;; ++number) {
    fs::path folder = fmt::format("results/scale-{}", number);
    if (!fs::exists(folder)) return folder;
  }
}

class ScaleCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.text("DOMAIN", "TEXT", setting_.domain, "Where to search");
    flags.text("SOLVER", "TEXT", setting_.solver, "Without its option 'parallel'");
    flags.text("--out", "DIR", folder_, "For the results and plots (default: results/scale-N)");
    flags.list("--only", "Some of filter, search, return and simulated", [this](auto words) {
      for (const std::string& word : words) {
        if (!std::ranges::contains(kParts, word)) throw_unknown_name("part", word, kParts);
      }
      parts_ = std::move(words);
    });
    flags.toggle("--estimate", only_estimate_, "Say how long it would take, and stop");
    counts_flag(flags, "--threads", sweep_.thread_counts, "Thread counts (default: to all CPUs)");
    flags.toggle("--pin", pin_, "Keep each thread on one CPU, using cores before hyperthreads");
    flags.list("--schemes", "Values of 'parallel' (default: all)",
               [this](auto words) { schemes_ = std::move(words); });
    flags.integer("--repeat", sweep_.rounds, 1, kMaxRounds, "Rounds of timing");
    flags.integer("--simulations", simulations_, 1, Budget::kMaxSimulations, "In a timed decision");
    flags.text("--filter-domain", "DOMAIN", filters_.domain, "What the filters track");
    flags.integer("--particles", filters_.particles, 1, kMaxParticles,
                  "In the large filter, and over all the small ones");
    flags.budget(wall_time_, "Wall time per decision, for return against threads (default 2ms)");
    counts_flag(flags, "--workers", worker_counts_, "Simulated workers (default 1,2,4,16,64)");
    flags.integer("--worker-simulations", worker_simulations_, 1, Budget::kMaxSimulations,
                  "Per decision, over all the simulated workers");
    flags.integer("--episodes", episodes_, 1, kMaxEpisodes, "For each return");
    flags.belief(setting_.belief);
    flags.horizon(setting_.horizon);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    choose_experiments();
    const double seconds = estimate_seconds();
    if (only_estimate_) {
      output.print({{"estimated_seconds", seconds}, {"threads", sweep_.thread_counts}});
      return;
    }
    const fs::path folder = folder_.empty() ? unused_folder() : fs::path(folder_);
    make_output_folder(folder);
    for (const auto& [part, study] : studies_) check_continues(study, folder / part);
    tell(fmt::format("this will take about {}, or longer where threads slow each other down",
                     duration_text(seconds)));

    Json results = header();
    // Studies go first: they are saved as they go, and resume.
    for (const auto& [part, study] : studies_) {
      results[part] = run_study(study, {.folder = folder / part});
    }
    results["speed"] = sweep_.measure();
    const std::string table = scale_table(results);
    output.print(results, table);
    replace_file(folder / "scale.json", to_page(results));
    replace_file(folder / "scale.txt", table);
    draw_plots("scaling", folder / "scale.json", folder);
  }

 private:
  [[nodiscard]] bool wants(std::string_view part) const {
    return parts_.empty() || std::ranges::contains(parts_, part);
  }

  void choose_experiments() {
    if (sweep_.thread_counts.empty()) sweep_.thread_counts = default_thread_counts(machine_);
    sweep_.usable_cpus = machine_.usable_cpus();
    for (const Cpu& cpu : machine_.cpus) {
      if (pin_) sweep_.pinned_cpus.push_back(cpu.id);
    }
    if (wall_time_->counted()) throw UsageError("scale's --budget must be a time, such as 2ms");

    const SearchScaling search(setting_, schemes_, seed_);
    if (wants("filter")) sweep_.workloads = filter_workloads(filters_, seed_);
    if (wants("search")) {
      std::ranges::move(search.workloads(simulations_), std::back_inserter(sweep_.workloads));
    }
    if (wants("return")) {
      studies_["return"] = search.threads_study(sweep_.thread_counts, *wall_time_, episodes_);
      studies_["return"].pinned_cpus = sweep_.pinned_cpus;
    }
    if (wants("simulated") && search.can_interleave()) {
      const Budget budget{Budget::Kind::kSimulations, static_cast<double>(worker_simulations_)};
      studies_["simulated"] = search.workers_study(worker_counts_, budget, episodes_);
    } else if (wants("simulated") && !parts_.empty()) {
      throw UsageError(
          "simulated workers need the scheme root or tree, and the option 'interleave'");
    }
  }

  [[nodiscard]] double estimate_seconds() const {
    double seconds = sweep_.estimate_seconds();
    for (const auto& [part, study] : studies_) seconds += estimate_study_seconds(study, machine_);
    return seconds;
  }

  [[nodiscard]] Json header() const {
    Json results = {{"format", "fogbench-scale"}, {"format_version", kFormatVersion}};
    results.update(provenance(machine_));
    results.update({{"domain", setting_.domain},
                    {"solver", setting_.solver},
                    {"filter_domain", filters_.domain},
                    {"seed", seed_},
                    {"rounds", sweep_.rounds},
                    {"pinned", pin_}});
    for (const Boundary& boundary : boundaries(machine_)) {
      results["boundaries"].push_back({{"threads", boundary.threads}, {"beyond", boundary.beyond}});
    }
    return results;
  }

  Machine machine_ = Machine::here();
  Setting setting_ = {.domain = "rocksample:size=11,rocks=11", .solver = "pomcp"};
  FilterScaling filters_;
  std::string folder_;
  std::vector<std::string> parts_;
  std::vector<std::string> schemes_;
  std::vector<int> worker_counts_ = {1, 2, 4, 16, 64};
  std::int64_t simulations_ = 262'144;
  std::int64_t worker_simulations_ = 16'384;
  std::int64_t episodes_ = 100;
  std::optional<Budget> wall_time_ = Budget::parse("2ms");
  std::uint64_t seed_ = 0;
  bool pin_ = false;
  bool only_estimate_ = false;

  SpeedSweep sweep_;
  std::map<std::string, Study> studies_;
};

const Registered<CommandEntry> kScale(
    command<ScaleCommand>("scale", "Speed and return against threads, with plots"));

}  // namespace
}  // namespace fogbench
