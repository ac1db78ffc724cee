#include "fogbench/solvers/markov/controller_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fogbench/solvers/offline/fingerprint.hpp"

namespace fogbench::markov {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFormat = "fogbench-controller";
constexpr int kVersion = 1;

void require_keys(const Json& object, std::initializer_list<std::string_view> known) {
  if (!object.is_object()) throw UsageError("it must be a JSON object");
  for (const auto& item : object.items()) {
    if (std::ranges::contains(known, item.key())) continue;
    throw UsageError(
        fmt::format("unknown key {}; the keys are {}", quote(item.key()), fmt::join(known, ", ")));
  }
}

// A key with no fallback is required.
int whole(const Json& object, const char* key, int lowest, int highest,
          std::optional<int> fallback = std::nullopt) {
  const auto found = object.find(key);
  if (found == object.end() && fallback) return *fallback;
  const double value = found != object.end() && found->is_number() ? found->get<double>() : NAN;
  if (value != std::floor(value) || value < lowest || value > highest) {
    throw UsageError(
        fmt::format("\"{}\" must be a whole number from {} to {}", key, lowest, highest));
  }
  return static_cast<int>(value);
}

// Names as a file holds them: bytes that are not UTF-8 become U+FFFD.
std::string names_text(const Json& names) {
  return names.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void check_header(const Json& file, const Tabular& table) {
  constexpr int kAny = std::numeric_limits<int>::max();
  if (!file.is_object() || !file.contains("format") || file["format"] != kFormat) {
    throw UsageError(
        fmt::format(R"(this is not a saved controller: it lacks "format": "{}")", kFormat));
  }
  if (const int version = whole(file, "version", 1, kAny); version > kVersion) {
    throw UsageError(fmt::format("it has format version {}, and this fogbench reads up to {}",
                                 version, kVersion));
  }
  require_keys(file, {"format", "version", "states", "actions", "observations", "groups",
                      "fingerprint", "action_names", "memory", "rows"});
  const auto check_size = [&](const char* key, int own, std::optional<int> fallback) {
    if (const int saved = whole(file, key, 1, kAny, fallback); saved != own) {
      throw UsageError(
          fmt::format("it is for a model with {} {}, and this one has {}", saved, key, own));
    }
  };
  check_size("actions", table.actions, std::nullopt);
  check_size("observations", table.observations, std::nullopt);
  check_size("groups", table.groups(), 1);
  check_size("states", table.states, table.states);
  if (file.contains("fingerprint")) {
    const Json& saved = file["fingerprint"];
    if (!saved.is_string()) throw UsageError(R"("fingerprint" must be text)");
    if (const auto part = fingerprint_mismatch(saved.get<std::string>(), table); !part.empty()) {
      throw UsageError(fmt::format(
          "it is for another model of this size, which differs in its {}; to use it anyway, "
          "delete its \"fingerprint\"",
          part));
    }
  }
  if (!file.contains("action_names") || table.action_names.empty()) return;
  const Json& names = file["action_names"];
  if (!names.is_array() || !std::ranges::all_of(names, &Json::is_string)) {
    throw UsageError(R"("action_names" must be a list of names)");
  }
  if (names_text(names) != names_text(table.action_names)) {
    throw UsageError(fmt::format("it is for a model with other actions than {}",
                                 quote(fmt::to_string(fmt::join(table.action_names, ", ")))));
  }
}

std::vector<double> read_chances(const Json& row, int count) {
  const auto is_chance = [](const Json& value) { return value.is_number() && value >= 0; };
  const auto list = row.find("chances");
  if (list == row.end() || !list->is_array() || std::ssize(*list) != count ||
      !std::ranges::all_of(*list, is_chance)) {
    throw UsageError(
        fmt::format(R"("chances" must be a list of {} numbers, none negative)", count));
  }
  auto chances = list->get<std::vector<double>>();
  const double sum = std::reduce(chances.begin(), chances.end());
  if (std::abs(sum - 1) > 1e-4) throw UsageError(fmt::format("its chances sum to {}, not 1", sum));
  for (double& chance : chances) chance /= sum;
  return chances;
}

// Returns the view that the row is for, or a negative number if the form has no such view.
int read_view(const Json& row, const EmissionForm& form, int memory) {
  require_keys(row, {"group", "observation", "memory", "chances"});
  const bool starts = row.contains("observation") && row["observation"] == "start";
  if (!starts && row.contains("observation") && row["observation"].is_string()) {
    throw UsageError(R"("observation" must be "start", or an index without quotes)");
  }
  const Signal signal{
      whole(row, "group", 0, form.source->groups() - 1, 0),
      starts ? Signal::kStart : whole(row, "observation", 0, form.source->observations - 1)};
  return (form.index_of(signal) * memory) + whole(row, "memory", 0, memory - 1, 0);
}

std::string view_text(const EmissionForm& form, int memory, int view) {
  const auto [group, observation] = form.signals[view / memory];
  return fmt::format(R"("group": {}, "observation": {}, "memory": {})", group,
                     observation == Signal::kStart ? R"("start")" : std::to_string(observation),
                     view % memory);
}

Controller read_rows(const Json& file, const EmissionForm& form) {
  Controller controller = Controller::uniform(form, whole(file, "memory", 1, kMaxMemory, 1));
  if (!file.contains("rows") || !file["rows"].is_array()) {
    throw UsageError(R"("rows" must be a list)");
  }
  std::vector<bool> given(controller.views());
  for (int number = 1; const Json& row : file["rows"]) {
    try {
      const int view = read_view(row, form, controller.memory);
      const std::vector<double> chances = read_chances(row, controller.choices());
      if (view >= 0) {
        if (given[view]) throw UsageError("an earlier row is for the same observation and memory");
        given[view] = true;
        std::ranges::copy(chances, &controller.chances[view * chances.size()]);
      }
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("row {}: {}", number, error.what()));
    }
    ++number;
  }
  if (const auto missing = std::find(given.begin(), given.end(), false); missing != given.end()) {
    throw UsageError(
        fmt::format("no row has {}, which this model can show",
                    view_text(form, controller.memory, static_cast<int>(missing - given.begin()))));
  }
  return controller;
}

}  // namespace

std::string controller_text(const Controller& controller, const EmissionForm& form) {
  const Tabular& table = *form.source;
  std::string text = fmt::format(
      "{{\n"
      R"(  "format": "{}", "version": {},)"
      "\n"
      R"(  "states": {}, "actions": {}, "observations": {}, "groups": {},)"
      "\n",
      kFormat, kVersion, table.states, table.actions, table.observations, table.groups());
  text += fmt::format("  \"fingerprint\": \"{}\",\n", fingerprint(table));
  if (!table.action_names.empty()) {
    text += fmt::format("  \"action_names\": {},\n", names_text(table.action_names));
  }
  text += fmt::format("  \"memory\": {},\n  \"rows\": [\n", controller.memory);
  for (int view = 0; view < controller.views(); ++view) {
    text += fmt::format(
        "    {{{}, \"chances\": [{}]}}{}\n", view_text(form, controller.memory, view),
        fmt::join(controller.row(view), ", "), view + 1 < controller.views() ? "," : "");
  }
  return text + "  ]\n}\n";
}

Controller read_controller(const std::string& name, const Source& source,
                           const EmissionForm& form) {
  if (source.is_xml()) source.fail(0, "this is XML, not a saved controller; sarsop:file= plays it");
  Json file;
  try {
    file = Json::parse(source.text());
  } catch (const Json::parse_error& error) {
    source.fail(error.byte - 1, error.byte > source.text().size()
                                    ? "the file ends too soon to be a saved controller"
                                    : "this is not JSON, as a saved controller is");
  } catch (const Json::out_of_range&) {
    throw UsageError(name + ": a number is too large");
  }
  try {
    check_header(file, *form.source);
    return read_rows(file, form);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", name, error.what()));
  }
}

Controller load_controller(const std::string& file, const EmissionForm& form) {
  return read_controller(file, Source::load(file), form);
}

}  // namespace fogbench::markov
