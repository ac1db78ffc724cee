#include "fogbench/bench/study/study_run.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <random>

#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/provenance.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/scheduler.hpp"
#include "fogbench/bench/study/summary.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

Json describe_run(const Json& origin, const RunOptions& options) {
  std::random_device entropy;
  Json run = {{"id", fmt::format("run-{:08x}{:04x}", entropy(), entropy() >> 16)},
              {"shard", fmt::format("{}/{}", options.shard.number, options.shard.count)},
              {"jobs", options.jobs > 0 ? Json(options.jobs) : Json("auto")}};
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

void warn_if_oversubscribed(const Study& study, const Machine& machine, int jobs) {
  int threads = 1;
  for (const StudyCell& cell : study.cells()) threads = std::max(threads, cell.setting.threads);
  jobs = std::max(jobs, 1);
  if (jobs * threads <= machine.usable_cpus()) return;
  tell(fmt::format("jobs x threads is {} x {}, but usable CPUs are {}; the results will say so",
                   jobs, threads, machine.usable_cpus()));
}

Json make_row(const Json& cell, const Json& run, const PlayedEpisode& played) {
  Json row = {{"cell", cell["id"]}};
  for (const char* key : {"domain", "solver", "budget", "threads"}) row[key] = cell[key];
  row["episode"] = played.episode;
  row["run"] = run["id"];
  row["oversubscribed"] = played.oversubscribed;
  row["failed"] = played.failed;
  row["error"] = played.failed ? Json(played.text) : Json();
  if (!played.failed) row.update(Json::parse(played.text));
  return row;
}

}  // namespace

Json run_study(const Study& study, const RunOptions& options) {
  const Machine machine = Machine::here();
  const Json origin = provenance(machine);
  const Json manifest = make_manifest(study, origin);
  std::optional<ResultWriter> writer;
  if (!options.folder.empty()) writer.emplace(options.folder, manifest, options.shard);
  Results results = writer ? writer->earlier() : Results(manifest);

  const Json run = describe_run(origin, options);
  results.add_run(run);
  if (writer) writer->add_run(run);
  warn_if_oversubscribed(study, machine, options.jobs);

  play_episodes(study, backlog_of(results, options.shard), machine, options.jobs,
                [&](const PlayedEpisode& played) {
                  const Json row = make_row(results.manifest()["cells"][played.cell], run, played);
                  if (writer) writer->add_row(row);
                  results.add_row(row);
                });
  if (writer) writer->finish();
  // Other shards will have written meanwhile.
  if (options.shard.count > 1) results = read_results(options.folder);
  return summarize(results);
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
