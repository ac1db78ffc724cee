#include "fogbench/bench/replay/recorded.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/bench/study/provenance.hpp"
#include "fogbench/bench/study/result_folder.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench {
namespace {

using Outcome = CellTally::Outcome;

bool fits(const Json& cell, const EpisodeChoice& choice) {
  return (choice.cell < 0 || cell.at("id") == choice.cell) &&
         (choice.domain.empty() || is_named(cell, "domain", choice.domain)) &&
         (choice.solver.empty() || is_named(cell, "solver", choice.solver)) &&
         (!choice.budget || text_in(cell, "budget") == choice.budget->text()) &&
         (choice.threads == 0 || cell.at("threads") == choice.threads);
}

const Json& chosen_cell(const Json& cells, const EpisodeChoice& choice) {
  constexpr std::size_t kMostListed = 24;
  std::vector<const Json*> found;
  for (const Json& cell : cells) {
    if (fits(cell, choice)) found.push_back(&cell);
  }
  if (found.size() == 1) return *found.front();

  std::size_t listed = 0;
  for (const Json& cell : cells) {
    if ((found.empty() || fits(cell, choice)) && listed++ < kMostListed) {
      tell(fmt::format("--cell {} is {}", to_line(cell.at("id")), cell_name(cell)));
    }
  }
  throw UsageError(
      fmt::format("{} cells fit; choose one with --cell, or with --domain, --solver, --budget and "
                  "--threads",
                  found.size()));
}

// A failed episode is worse than any other, and of equals the first counts.
Outcome chosen_outcome(const std::vector<Outcome>& outcomes, const std::string& wanted,
                       const std::string& name) {
  if (outcomes.empty()) throw UsageError(name + " has no episodes yet");
  if (wanted == "worst" || wanted == "best") {
    const double sign = wanted == "worst" ? 1 : -1;
    return std::ranges::min(outcomes, {}, [&](const Outcome& outcome) {
      return std::pair(sign * (outcome.failed ? -HUGE_VAL : outcome.discounted_return),
                       outcome.episode);
    });
  }
  const auto number = parse_integer("--episode, unless worst or best,", wanted, 0, kMaxEpisodes);
  const auto found = std::ranges::find(outcomes, number, &Outcome::episode);
  if (found != outcomes.end()) return *found;
  throw UsageError(fmt::format("{} has no episode {}; it has {}, numbered from 0", name, number,
                               outcomes.size()));
}

// Such as "solver/version was 1 and is now 2".
std::vector<std::string> differences(const Json& then, const Json& now) {
  const Json present = now.flatten();
  const Json past = then.flatten();
  std::vector<std::string> found;
  for (const auto& [path, value] : past.items()) {
    if (!present.contains(path) || present[path] == value) continue;
    found.push_back(fmt::format("{} was {} and is now {}", path.substr(1), to_line(value),
                                to_line(present[path])));
  }
  return found;
}

RecordedEpisode find_in(const Results& results, const EpisodeChoice& choice) {
  const Json& manifest = results.manifest();
  const Json& cell = chosen_cell(manifest.at("cells"), choice);
  const auto id = cell.at("id").get<std::size_t>();
  const Setting setting{text_in(cell, "domain"), text_in(cell, "solver"),
                        cell.at("belief").is_null() ? "" : text_in(cell, "belief"),
                        cell.at("threads").get<int>(),
                        cell.at("resolved").at("horizon").get<int>()};
  if (setting.threads < 1 || setting.threads > kMaxThreads || setting.horizon < 1) {
    throw UsageError("the manifest is damaged: a cell's threads or horizon is out of range");
  }
  const Outcome outcome =
      chosen_outcome(results.tally(id).outcomes, choice.episode, cell_name(cell));
  return {cell_name(cell),
          setting,
          Budget::parse(text_in(cell, "budget")),
          {setting.domain, setting.solver, text_in(cell, "budget"),
           manifest.at("seed").get<std::uint64_t>(), id},
          outcome,
          std::make_shared<Json>(manifest),
          std::make_shared<Json>(cell.at("resolved")),
          results.build_of(outcome.run)};
}

}  // namespace

RecordedEpisode RecordedEpisode::find(const std::filesystem::path& folder,
                                      const EpisodeChoice& choice) {
  try {
    return find_in(read_results(folder), choice);
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("the manifest is damaged: {}", error.what()));
  }
}

Player RecordedEpisode::make_player() const {
  load_recorded_plugins(*manifest);
  // On another machine that folder may be missing, and paths then start from this one.
  std::error_code missing;
  std::filesystem::current_path(manifest->value("base_folder", "."), missing);
  return {setting, origin.seed};
}

bool RecordedEpisode::repeatable() const { return resolved->value("repeatable", false); }

std::vector<std::string> RecordedEpisode::changes_since(const Player& player) const {
  std::vector<std::string> changes;
  const auto add = [&](std::string_view what, const std::vector<std::string>& found) {
    if (!found.empty()) changes.push_back(fmt::format("{}: {}.", what, fmt::join(found, "; ")));
  };
  add("The settings have changed", differences(*resolved, player.resolved(budget)));
  if (Json::accept(build)) {
    add("This is another build",
        differences(Json::parse(build), provenance(Machine::here())["build"]));
  }
  return changes;
}

}  // namespace fogbench
