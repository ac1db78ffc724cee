#include "fogbench/bench/study/results.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "fogbench/bench/study/limits.hpp"

namespace fogbench {
namespace {

std::set<std::string> distinct(const std::set<std::string>& runs,
                               const std::map<std::string, std::string>& value_of_run) {
  std::set<std::string> values;
  for (const std::string& run : runs) {
    const auto found = value_of_run.find(run);
    values.insert(found == value_of_run.end() ? "unknown" : found->second);
  }
  return values;
}

void add_measurements(const Json& row, CellTally& tally) {
  for (const Json& nanoseconds : row.at("decision_nanoseconds")) {
    tally.decision_seconds.push_back(static_cast<float>(nanoseconds.get<double>() * 1e-9));
  }
  tally.belief_seconds += row.at("belief_seconds").get<double>();
  tally.prepare_seconds += row.at("prepare_seconds").get<double>();
  tally.depletions += row.at("depletions").get<std::uint64_t>();
  tally.threads_used = std::max(tally.threads_used, row.at("threads_used").get<int>());
  // Counters may be added without a new format version, so older rows may lack some.
  Effort::for_each_counter([&](std::string_view name, auto counter) {
    const auto found = row.find(name);
    if (found != row.end()) tally.effort.*counter += found->get<std::uint64_t>();
  });
}

}  // namespace

Results::Results(const Json& manifest) : manifest_(std::make_shared<Json>(manifest)) {
  std::uint64_t total = 0;
  for (const Json& cell : manifest.at("cells")) {
    const auto episodes = cell.at("episodes").get<std::uint32_t>();
    total += episodes;
    if (total > kMaxEpisodes) throw std::runtime_error("it plans more episodes than the limit");
    tallies_[cell.at("id").get<std::size_t>()].played.resize(episodes);
  }
}

void Results::add_run(const Json& run) {
  const auto id = run.at("id").get<std::string>();
  cpu_model_of_run_[id] = run.at("host").at("cpu_model").get<std::string>();
  build_of_run_[id] = to_line(run.at("build"));
}

void Results::add_row(const Json& row) {
  const auto cell = row.at("cell").get<std::size_t>();
  const auto episode = row.at("episode").get<std::size_t>();
  const auto found = tallies_.find(cell);
  if (found == tallies_.end() || episode >= found->second.played.size()) {
    throw std::runtime_error(
        fmt::format("the manifest plans no episode {} of cell {}", episode, cell));
  }
  CellTally& tally = found->second;
  if (tally.played[episode]) return;
  tally.played[episode] = true;
  tally.runs.insert(row.at("run").get<std::string>());
  tally.oversubscribed |= row.at("oversubscribed").get<bool>();

  CellTally::Outcome outcome{static_cast<std::uint32_t>(episode), row.at("failed").get<bool>()};
  if (!outcome.failed) {
    outcome.discounted_return = row.at("discounted_return").get<double>();
    outcome.undiscounted_return = row.at("undiscounted_return").get<double>();
    add_measurements(row, tally);
  } else if (tally.first_error.empty()) {
    tally.first_error = fmt::format("episode {}: {}", episode, row.at("error").get<std::string>());
  }
  tally.outcomes.push_back(outcome);
}

std::set<std::string> Results::cpu_models(const CellTally& tally) const {
  return distinct(tally.runs, cpu_model_of_run_);
}

std::set<std::string> Results::builds(const CellTally& tally) const {
  return distinct(tally.runs, build_of_run_);
}

}  // namespace fogbench
