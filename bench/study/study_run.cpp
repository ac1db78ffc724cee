#include "fogbench/bench/study/study_run.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <random>

#include "fogbench/bench/study/crew.hpp"
#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/provenance.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/scheduler.hpp"
#include "fogbench/bench/study/study_progress.hpp"
#include "fogbench/bench/study/summary.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/bench/study/trace_file.hpp"

namespace fogbench {
namespace {

Json describe_run(const Json& origin, const RunOptions& options, const Ranks& ranks) {
  std::random_device entropy;
  Json run = {{"id", fmt::format("run-{:08x}{:04x}", entropy(), entropy() >> 16)},
              {"shard", fmt::format("{}/{}", options.shard.number, options.shard.count)},
              {"jobs", options.jobs > 0 ? Json(options.jobs) : Json("auto")}};
  if (ranks.count() > 1) run["rank"] = fmt::format("{}/{}", ranks.own(), ranks.count());
  run.update(origin);
  return run;
}

Backlog backlog_of(const Results& results, const Shard& shard) {
  Backlog backlog;
  std::size_t done = 0;
  for (const Json& cell : results.manifest()["cells"]) {
    const CellTally& tally = results.tally(cell["id"].get<std::size_t>());
    auto& left = backlog.emplace_back();
    for (std::uint32_t episode = 0; episode < tally.played.size(); ++episode) {
      if (shard.has(episode) && !tally.played[episode]) left.push_back(episode);
    }
    done += tally.outcomes.size();
  }
  if (done > 0) tell(fmt::format("keeping the {} episodes that the folder has", done));
  return backlog;
}

// Our part of the machine. Warns if the study will need more.
Capacity capacity_for(const Study& study, const Machine& machine, int jobs, int sharers) {
  int threads = 1;
  for (const StudyCell& cell : study.cells()) threads = std::max(threads, cell.setting.threads);
  const int at_once = std::max(jobs, 1) * sharers;
  if (at_once * threads > machine.usable_cpus()) {
    tell(fmt::format("jobs x threads is {} x {}, but usable CPUs are {}; the results will say so",
                     at_once, threads, machine.usable_cpus()));
  }
  return {jobs, machine.usable_cpus() / sharers, machine.usable_cores() / sharers};
}

Json make_row(const Json& cell, const Json& run, const PlayedEpisode& played) {
  Json row = {{"cell", cell["id"]}};
  for (const char* key : {"domain", "solver", "budget", "threads"}) row[key] = cell[key];
  row["episode"] = played.episode;
  row["run"] = run["id"];
  row["oversubscribed"] = played.oversubscribed;
  row["failed"] = played.failed;
  row["error"] = played.failed ? Json(played.text) : Json();
  if (!played.failed) row.update(Json::parse(played.text.substr(0, played.text.find('\n'))));
  return row;
}

// A study, and what this process knows about its own part in it.
struct Run {
  const Study& study;
  const RunOptions& options;
  Machine machine;
  Json manifest;
  Json description;

  void play(Hand hand, const std::function<void(const PlayedEpisode&)>& record,
            const std::function<void(std::size_t)>& tick) const {
    play_episodes(study, std::move(hand.backlog),
                  capacity_for(study, machine, options.jobs, hand.sharers), record, tick);
  }
};

void follow(const Run& run, Ranks& ranks) {
  run.play(
      ask_leader(ranks, run.manifest, run.description),
      [&](const PlayedEpisode& played) { tell_leader(ranks, played); }, [](std::size_t) {});
}

Results lead(const Run& run, Ranks& ranks) {
  const RunOptions& options = run.options;
  Leader leader(ranks, run.manifest, run.description);
  std::optional<ResultWriter> writer;
  if (!options.folder.empty()) writer.emplace(options.folder, run.manifest, options.shard);
  Results results = writer ? writer->earlier() : Results(run.manifest);
  std::optional<TraceFile> trace;
  if (run.study.traced) trace.emplace(options.trace, options.shard, results);
  for (const Json& description : leader.runs()) {
    results.add_run(description);
    if (writer) writer->add_run(description);
  }

  const Backlog backlog = backlog_of(results, options.shard);
  StudyProgress progress(run.study, backlog);
  const auto record = [&](int rank, const PlayedEpisode& played) {
    const Json row =
        make_row(results.manifest()["cells"][played.cell], leader.runs()[rank], played);
    if (trace && !played.failed) {
      trace->add(row["cell"], std::string_view(played.text).substr(played.text.find('\n') + 1));
    }
    if (writer) writer->add_row(row);
    results.add_row(row);
    progress.add(played);
  };
  run.play(
      leader.deal(backlog), [&](const PlayedEpisode& played) { record(0, played); },
      [&](std::size_t cell) {
        leader.collect(0, record);
        if (progress.due()) progress.show(run.study.cells()[cell].name());
      });
  while (leader.is_owed_episodes()) {
    progress.show("waiting for the other ranks");
    leader.collect(kTickMilliseconds, record);
  }
  if (writer) writer->finish();
  // Other shards will have written meanwhile.
  if (options.shard.count > 1) results = read_results(options.folder);
  return results;
}

}  // namespace

Json run_study(const Study& study, const RunOptions& options) {
  const Machine machine = Machine::here();
  const Json origin = provenance(machine);
  Json manifest = make_manifest(study, origin);
  Ranks ranks(options.joins_ranks);
  const Run run{study, options, machine, std::move(manifest), describe_run(origin, options, ranks)};
  Json summary;
  if (ranks.own() == 0) {
    summary = summarize(lead(run, ranks));
  } else {
    follow(run, ranks);
  }
  ranks.finish();
  return summary;
}

void check_continues(const Study& study, const std::filesystem::path& folder) {
  continued_manifest(folder, make_manifest(study, Json::object()));
}

double estimate_study_seconds(const Study& study, const Machine& machine) {
  resolve_cells(study);
  const StudyCell& first = study.cells().front();
  StudyCell trial = first;
  trial.episodes = 4;
  trial.budget.amount = std::min(first.budget.amount, first.budget.counted() ? 2048 : 1e-3);
  Study pilot;
  pilot.add(trial);
  const Json cell = run_study(pilot, {})["cells"][0];
  const double step_seconds =
      (number_in(cell["decision_seconds_mean"]) * first.budget.amount / trial.budget.amount) +
      number_in(cell["belief_seconds_mean"]);
  const double episode_seconds = step_seconds * number_in(cell["decisions"]) / trial.episodes;

  double rounds = 0;
  for (const StudyCell& each : study.cells()) {
    const int jobs = study.pinned_cpus.empty() ? machine.usable_cores() / each.setting.threads : 1;
    rounds += static_cast<double>(each.episodes) / std::max(jobs, 1);
  }
  return rounds * episode_seconds;
}

}  // namespace fogbench
