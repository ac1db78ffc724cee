#include "fogbench/bench/tune/tuner.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/scheduler.hpp"
#include "fogbench/bench/tune/halving.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

// Added to the user's seed. No study may have a seed this large.
constexpr std::uint64_t kTuningSeeds = kMaxSeed + 1;
constexpr std::int64_t kUsualFullEpisodes = 1000;

// Plays one cell's heats, and keeps what the halving has no use for.
struct Referee {
  const Study& study;
  const StudyCell& cell;
  std::vector<std::string> solvers;  // By entrant.
  Capacity capacity;
  std::int64_t allowance;
  Score failure;

  Progress progress = {};
  std::int64_t decisions = 0;
  std::int64_t episodes = 0;
  double seconds = 0;
  bool oversubscribed = false;
  std::int64_t failed = 0;
  std::string first_error = {};

  std::vector<std::vector<Score>> play(const std::vector<std::size_t>& entrants,
                                       std::uint32_t first, std::uint32_t count) {
    Study heat;
    heat.seed = study.seed;
    heat.timeout_seconds = study.timeout_seconds;
    for (const std::size_t entrant : entrants) {
      Setting setting = cell.setting;
      setting.solver = solvers[entrant];
      heat.add({setting, cell.budget, count});
    }
    std::deque<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);

    std::vector scores(entrants.size(), std::vector<Score>(count));
    const std::string status = fmt::format("{}, {} left", cell.name(), entrants.size());
    play_episodes(
        heat, Backlog(entrants.size(), numbers), capacity,
        [&](const PlayedEpisode& played) {
          scores[played.cell][played.episode - first] = score(entrants[played.cell], played);
        },
        [&](std::size_t /*cell*/) {
          progress.show(static_cast<double>(decisions) / static_cast<double>(allowance), status);
        });
    return scores;
  }

  Score score(std::size_t entrant, const PlayedEpisode& played) {
    Score result = failure;
    if (played.failed) {
      ++failed;
      if (first_error.empty()) first_error = solvers[entrant] + ": " + played.text;
    } else {
      const Json row = Json::parse(played.text);
      result = {number_in(row, "discounted_return"), row["steps"].get<std::int64_t>()};
    }
    decisions += result.decisions;
    ++episodes;
    seconds += played.seconds;
    oversubscribed |= played.oversubscribed;
    return result;
  }
};

Json rounds_of(const Halving& halving, const std::vector<std::string>& solvers) {
  Json rounds = Json::array();
  for (const Halving::Round& round : halving.rounds) {
    Json means = Json::object();
    for (std::size_t place = 0; place < round.entrants.size(); ++place) {
      means[solvers[round.entrants[place]]] = round.means[place];
    }
    rounds.push_back({{"episodes", round.episodes}, {"means", means}});
  }
  return rounds;
}

void require_used(const Range& asked, const std::vector<std::vector<Range>>& ranges) {
  for (const std::vector<Range>& own : ranges) {
    if (std::ranges::contains(own, asked.option, &Range::option)) return;
  }
  throw UsageError(fmt::format(
      "--range: no solver has an option '{}' that its text leaves open; see 'fogbench list'",
      asked.option));
}

}  // namespace

Tuner::Tuner(Study study, const std::vector<Range>& asked, TuningEffort effort)
    : study_(std::move(study)), effort_(effort) {
  study_.seed += kTuningSeeds;
  for (const Json& cell : resolve_cells(study_)) {
    const Json& resolved = cell["resolved"];
    ranges_.push_back(ranges_of(text_in(cell, "solver"), resolved["solver"]["options"], asked));
    horizon_ = resolved["horizon"].get<int>();
    lowest_return_ =
        resolved["lowest_return"].is_null() ? -HUGE_VAL : number_in(resolved, "lowest_return");
    domain_is_file_ = resolved["domain"]["name"] == "file";
  }
  for (const Range& range : asked) require_used(range, ranges_);

  const std::int64_t least = Halving::least_allowance(effort_.candidates, horizon_);
  if (effort_.decisions == 0) {
    effort_.decisions =
        std::min(std::max(kUsualFullEpisodes * horizon_, least), kMaxTuningDecisions);
  }
  if (effort_.decisions < least) {
    throw UsageError(fmt::format(
        "{} candidates and a horizon of {} need --decisions {} or more; or give fewer --candidates",
        effort_.candidates, horizon_, least));
  }
}

Json Tuner::tune(std::size_t cell) const {
  const StudyCell& given = study_.cells()[cell];
  const std::string& solver = given.setting.solver;
  Json result = {{"given", solver},
                 {"budget", given.budget.text()},
                 {"solver", solver},
                 {"ranges", Json::object()}};
  for (const Range& range : ranges_[cell]) result["ranges"][range.option] = range.text();
  if (ranges_[cell].empty()) return result;

  std::vector<std::string> solvers =
      draw_candidates(solver, ranges_[cell], effort_.candidates, Stream(study_.seed));
  solvers.insert(solvers.begin() + Halving::kGiven, solver);
  const Machine machine = Machine::here();
  // A failed episode may have used all its decisions.
  Referee referee{study_,
                  given,
                  solvers,
                  {effort_.jobs, machine.usable_cpus(), machine.usable_cores()},
                  effort_.decisions,
                  {lowest_return_, horizon_}};
  const Halving halving = Halving::run(solvers.size() - 1, effort_.decisions, horizon_,
                                       std::bind_front(&Referee::play, &referee));

  if (referee.failed == referee.episodes) {
    throw std::runtime_error(
        fmt::format("every episode of {} failed ({})", given.name(), referee.first_error));
  }
  result["solver"] = solvers[halving.winner];
  result.update({{"candidates", solvers.size() - 1},
                 {"decisions", halving.decisions},
                 {"episodes", referee.episodes},
                 {"seconds", referee.seconds},
                 {"failed", referee.failed},
                 {"first_error", referee.failed > 0 ? Json(referee.first_error) : Json()},
                 {"oversubscribed", referee.oversubscribed},
                 {"finalist", solvers[halving.finalist]},
                 {"finalist_mean", halving.rounds.back().means[0]},
                 {"given_mean", halving.rounds.back().means[1]},
                 {"gain", json_of(estimate_mean(halving.gains))},
                 {"rounds", rounds_of(halving, solvers)}});
  return result;
}

}  // namespace fogbench
