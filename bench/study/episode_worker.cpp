#include "fogbench/bench/study/episode_worker.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench {
namespace {

Json measurements(const EpisodeResult& result, bool belief_was_read) {
  if (!std::isfinite(result.discounted_return) || !std::isfinite(result.undiscounted_return)) {
    throw std::runtime_error("the return is not a finite number");
  }
  Json fields = {{"discounted_return", result.discounted_return},
                 {"undiscounted_return", result.undiscounted_return},
                 {"steps", result.steps},
                 {"reached_terminal", result.reached_terminal},
                 {"threads_used", result.threads_used},
                 {"depletions", belief_was_read ? result.depletions : 0}};
  Effort::for_each_counter(
      [&](const char* name, auto counter) { fields[name] = result.effort.*counter; });
  fields["belief_seconds"] = result.belief_seconds;
  fields["prepare_seconds"] = result.prepare_seconds;
  if (!result.measures.empty()) fields["measures"] = result.measures;
  Json& times = fields["decision_nanoseconds"] = Json::array();
  for (const double seconds : result.decision_seconds) times.push_back(std::llround(seconds * 1e9));
  return fields;
}

}  // namespace

ChildProcess::Handler episode_worker(const Study& study, const StudyCell& cell) {
  const auto player = std::make_shared<std::optional<Player>>();
  return [&study, &cell, player](const std::string& index, const ChildProcess::Pulse& pulse) {
    if (!*player) {
      std::filesystem::current_path(study.base_folder);
      Team::pin_members(study.pinned_cpus);
      player->emplace(cell.setting, study.seed);
      pulse();
    }
    Clock::time_point last_pulse = Clock::now();
    const std::uint64_t number = std::stoull(index);
    Episode episode = (*player)->start(number, cell.budget);
    std::optional<TraceWriter> trace;
    if (study.traced) {
      trace.emplace(
          (*player)->model(), episode.world(),
          TraceOrigin{cell.setting.domain, cell.setting.solver, cell.budget.text(), study.seed},
          number);
    }
    while (!episode.over()) {
      const Decision decision = episode.decide();
      episode.act(decision.action);
      if (trace) trace->add(decision);
      if (seconds_since(last_pulse) < kPulseSeconds) continue;
      pulse();
      last_pulse = Clock::now();
    }
    return to_line(measurements(episode.result(), (*player)->reads_belief())) +
           (trace ? '\n' + trace->lines() : "");
  };
}

}  // namespace fogbench
