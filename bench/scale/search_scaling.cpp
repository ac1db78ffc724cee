#include "fogbench/bench/scale/search_scaling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

const OptionSpec* find_option(const Description& about, std::string_view name) {
  const auto found = std::ranges::find(about.options, name, &OptionSpec::name);
  return found == about.options.end() ? nullptr : &*found;
}

Timing time_decisions(const Setting& setting, std::uint64_t seed, std::int64_t simulations) {
  Player player(setting, seed);
  Episode episode = player.start(0, {Budget::Kind::kSimulations, static_cast<double>(simulations)});
  episode.decide();  // Wakes the threads and warms the caches.
  Timing timing;
  for (const auto start = Clock::now();
       timing.seconds == 0 || seconds_since(start) < kLeastTimedSeconds;) {
    const Decision decision = episode.decide();
    timing.seconds += episode.result().decision_seconds.back();
    timing.effort += decision.effort;
    timing.threads_used = std::max(timing.threads_used, decision.threads_used);
  }
  timing.work = static_cast<double>(timing.effort.simulations);
  return timing;
}

}  // namespace

SearchScaling::SearchScaling(Setting setting, std::vector<std::string> schemes, std::uint64_t seed)
    : setting_(std::move(setting)), schemes_(std::move(schemes)), seed_(seed) {
  const auto solver = Registry<SolverEntry>::configure(setting_.solver);
  const Description& about = solver.entry->about;
  const OptionSpec* parallel = find_option(about, "parallel");
  if (parallel == nullptr) {
    throw UsageError(fmt::format("{} has no option 'parallel', so no scheme to scale", about.name));
  }
  if (!solver.options.is_auto("parallel")) {
    throw UsageError("scale sets the solver's 'parallel' itself; choose among them with --schemes");
  }
  std::vector<std::string> valid = parallel->choices;
  std::erase(valid, "none");
  if (schemes_.empty()) schemes_ = valid;
  for (const std::string& scheme : schemes_) {
    if (!std::ranges::contains(valid, scheme)) throw_unknown_name("scheme", scheme, valid);
    if ((scheme == "root" || scheme == "tree") && find_option(about, "interleave") != nullptr) {
      interleaved_schemes_.push_back(scheme);
    }
  }
}

Setting SearchScaling::with(const std::string& scheme, int threads) const {
  Setting setting = setting_;
  setting.solver += setting.solver.contains(':') ? ',' : ':';
  setting.solver += "parallel=" + scheme;
  setting.threads = threads;
  return setting;
}

std::vector<Workload> SearchScaling::workloads(std::int64_t simulations) const {
  const auto workload = [&](const std::string& scheme) -> Workload {
    const bool serial = scheme == "none";
    return {"search",
            serial ? "serial" : scheme,
            "simulations",
            simulations,
            serial,
            [*this, scheme](int threads, std::int64_t size) {
              return time_decisions(with(scheme, threads), seed_, size);
            }};
  };
  std::vector<Workload> all = {workload("none")};
  for (const std::string& scheme : schemes_) all.push_back(workload(scheme));
  return all;
}

Study SearchScaling::serial_study(const Budget& budget, std::int64_t episodes) const {
  Study study;
  study.seed = seed_;
  study.add({with("none", 1), budget, episodes, "", "serial"});
  return study;
}

Study SearchScaling::threads_study(const std::vector<int>& thread_counts, const Budget& budget,
                                   std::int64_t episodes) const {
  Study study = serial_study(budget, episodes);
  for (const std::string& scheme : schemes_) {
    for (const int threads : thread_counts) {
      if (threads > 1) study.add({with(scheme, threads), budget, episodes, "", scheme});
    }
  }
  return study;
}

bool SearchScaling::can_interleave() const { return !interleaved_schemes_.empty(); }

Study SearchScaling::workers_study(const std::vector<int>& worker_counts, const Budget& budget,
                                   std::int64_t episodes) const {
  Study study = serial_study(budget, episodes);
  for (const std::string& scheme : interleaved_schemes_) {
    for (const int workers : worker_counts) {
      if (workers == 1) continue;
      Setting setting = with(scheme, 1);
      setting.solver += fmt::format(",interleave={}", workers);
      study.add({setting, budget, episodes, "", fmt::format("{}, {} simulated", scheme, workers)});
    }
    study.add({with(scheme, 2), budget, episodes, "", scheme + ", real"});
  }
  return study;
}

}  // namespace fogbench
