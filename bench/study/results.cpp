#include "fogbench/bench/study/results.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/statistics.hpp"

namespace fogbench {
namespace {

// One row, parsed by simdjson: a tree of JSON values for each would take most of a report's time.
// It is valid until the next is made.
class RowFields {
 public:
  explicit RowFields(std::string_view text) {
    static thread_local simdjson::dom::parser parser;
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (parser.parse(text.data(), text.size()).get(object_) != simdjson::SUCCESS) {
      throw std::runtime_error("it is not one JSON object");
    }
  }

  [[nodiscard]] bool has(std::string_view key) const {
    return object_[key].error() == simdjson::SUCCESS;
  }

  template <class T>
  [[nodiscard]] T get(std::string_view key) const {
    T value{};
    if (object_[key].get(value) != simdjson::SUCCESS) refuse(key);
    return value;
  }

  // Tools that rewrite rows as a table may spell 3 as 3.0.
  [[nodiscard]] std::uint64_t count(std::string_view key) const {
    const auto number = get<double>(key);
    if (number < 0 || number >= 0x1p64) refuse(key);
    return static_cast<std::uint64_t>(number);
  }

  [[noreturn]] static void refuse(std::string_view key) {
    throw std::runtime_error(fmt::format("its '{}' is missing or of the wrong kind", key));
  }

 private:
  simdjson::dom::object object_;
};

void add_measurements(const RowFields& row, CellTally& tally) {
  for (const simdjson::dom::element time : row.get<simdjson::dom::array>("decision_nanoseconds")) {
    double nanoseconds = 0;
    if (time.get(nanoseconds) != simdjson::SUCCESS) RowFields::refuse("decision_nanoseconds");
    tally.decision_seconds.push_back(static_cast<float>(nanoseconds * 1e-9));
  }
  tally.belief_seconds += row.get<double>("belief_seconds");
  tally.prepare_seconds += row.get<double>("prepare_seconds");
  tally.depletions += row.count("depletions");
  tally.threads_used = std::max(tally.threads_used, static_cast<int>(row.count("threads_used")));
  // Counters may be added without a new format version, so older rows may lack some.
  Effort::for_each_counter([&](std::string_view name, auto counter) {
    if (row.has(name)) tally.effort.*counter += row.count(name);
  });
  if (!row.has("measures")) return;
  for (const auto [name, value] : row.get<simdjson::dom::object>("measures")) {
    double amount = kUnknown;
    if (!value.is_null() && value.get(amount) != simdjson::SUCCESS) RowFields::refuse(name);
    auto found = tally.measures.find(name);
    if (found == tally.measures.end()) found = tally.measures.try_emplace(std::string(name)).first;
    found->second.push_back(amount);
  }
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

std::uint32_t Results::run_number(std::string_view id) {
  if (const auto found = run_numbers_.find(id); found != run_numbers_.end()) return found->second;
  runs_.emplace_back();
  return run_numbers_[std::string(id)] = runs_.size() - 1;
}

void Results::add_run(const Json& run) {
  const std::uint32_t number = run_number(run.at("id").get<std::string>());
  const Json& host = run.at("host");
  runs_[number] = {host.at("cpu_model").get<std::string>(), host.value("cpu_id", ""),
                   to_line(run.at("build"))};
}

void Results::add_line(std::string_view row) {
  const RowFields fields(row);
  const std::uint64_t cell = fields.count("cell");
  const std::uint64_t episode = fields.count("episode");
  const auto found = tallies_.find(cell);
  if (found == tallies_.end() || episode >= found->second.played.size()) {
    throw std::runtime_error(
        fmt::format("the manifest plans no episode {} of cell {}", episode, cell));
  }
  CellTally& tally = found->second;
  if (tally.played[episode]) return;
  tally.played[episode] = true;
  tally.oversubscribed |= fields.get<bool>("oversubscribed");

  CellTally::Outcome outcome{.episode = static_cast<std::uint32_t>(episode),
                             .run = run_number(fields.get<std::string_view>("run")),
                             .failed = fields.get<bool>("failed")};
  tally.runs.insert(outcome.run);
  if (!outcome.failed) {
    outcome.steps = fields.count("steps");
    outcome.discounted_return = fields.get<double>("discounted_return");
    outcome.undiscounted_return = fields.get<double>("undiscounted_return");
    add_measurements(fields, tally);
  } else if (tally.first_error.empty()) {
    tally.first_error =
        fmt::format("episode {}: {}", episode, fields.get<std::string_view>("error"));
  }
  tally.outcomes.push_back(outcome);
}

bool Results::has_played(std::size_t cell_id, std::size_t episode) const {
  const auto found = tallies_.find(cell_id);
  return found != tallies_.end() && episode < found->second.played.size() &&
         found->second.played[episode];
}

bool Results::empty() const {
  return std::ranges::all_of(tallies_,
                             [](const auto& cell) { return cell.second.outcomes.empty(); });
}

std::vector<std::string> Results::cpu_names() const {
  // Virtual machines give several generations of CPU one name.
  std::map<std::string, std::set<std::string>> ids_of_model;
  for (const Run& run : runs_) {
    if (!run.cpu_id.empty()) ids_of_model[run.cpu_model].insert(run.cpu_id);
  }
  std::vector<std::string> names;
  names.reserve(runs_.size());
  for (const Run& run : runs_) {
    const bool shared = !run.cpu_id.empty() && ids_of_model[run.cpu_model].size() > 1;
    names.push_back(shared ? fmt::format("{} ({})", run.cpu_model, run.cpu_id) : run.cpu_model);
  }
  return names;
}

}  // namespace fogbench
