#include "fogbench/bench/study/manifest.hpp"

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

constexpr std::string_view kFormat = "fogbench-results";

// Cells are the same cell if the user wrote them alike.
std::string identity(const Json& cell) {
  Json parts = Json::array();
  for (const char* key : {"domain", "solver", "belief", "budget", "threads", "horizon"}) {
    parts.push_back(cell.at(key));
  }
  return to_line(parts);
}

// Throws at the first value of `held` that `wanted` does not share.
void require_same(const Json& held, const Json& wanted, const std::string& path) {
  if (held.is_object() && wanted.is_object()) {
    for (const auto& [key, value] : held.items()) {
      require_same(value, wanted.contains(key) ? wanted[key] : Json(), path + ' ' + key);
    }
  } else if (held != wanted) {
    throw UsageError(fmt::format("{} was {} and is now {}", path, to_line(held), to_line(wanted)));
  }
}

}  // namespace

Json make_manifest(const Study& study, const Json& provenance) {
  Json manifest = {{"format", kFormat}, {"format_version", kFormatVersion}, {"seed", study.seed}};
  manifest.update(provenance);
  manifest["base_folder"] = std::filesystem::canonical(study.base_folder).string();
  manifest["plugins"] = plugin_records(Json::array());
  manifest["cells"] = resolve_cells(study);
  return manifest;
}

Json read_manifest(const std::filesystem::path& file) {
  Json manifest = read_json(file);
  if (!manifest.is_object() || manifest["format"] != Json(kFormat)) {
    throw UsageError(fmt::format("{} is not a fogbench manifest", file.string()));
  }
  if (manifest["format_version"] != kFormatVersion) {
    throw UsageError(fmt::format("{} has format version {}, and this fogbench reads version {}",
                                 file.string(), to_line(manifest["format_version"]),
                                 kFormatVersion));
  }
  return manifest;
}

Json extend_manifest(const Json& held, const Json& wanted) {
  require_same(held.at("seed"), wanted.at("seed"), "the seed");
  std::map<std::string, const Json*> unmatched;
  for (const Json& cell : held.at("cells")) unmatched[identity(cell)] = &cell;

  Json extended = held;
  extended["base_folder"] = wanted.at("base_folder");
  extended["plugins"] = plugin_records(held.value("plugins", Json::array()));
  extended["cells"] = wanted.at("cells");
  std::size_t next_id = held.at("cells").size();
  for (Json& cell : extended["cells"]) {
    const auto match = unmatched.extract(identity(cell));
    if (!match) {
      cell["id"] = next_id++;
      continue;
    }
    const Json& old = *match.mapped();
    require_same(old.at("resolved"), cell["resolved"], fmt::format("for {}, the", cell_name(cell)));
    if (old.at("episodes") > cell["episodes"]) {
      throw UsageError(fmt::format("it has {} episodes of {}, and this study only {}",
                                   to_line(old.at("episodes")), cell_name(cell),
                                   to_line(cell["episodes"])));
    }
    cell["id"] = old.at("id");
  }
  if (!unmatched.empty()) {
    throw UsageError(
        fmt::format("it has {}, which this study lacks or gives another belief, "
                    "horizon or options",
                    cell_name(*unmatched.begin()->second)));
  }
  return extended;
}

std::string cell_name(const Json& cell) {
  return StudyCell{
      .setting = {.domain = {}, .solver = {}, .threads = cell.at("threads").get<int>()},
      .budget = Budget::parse(cell.at("budget").get<std::string>()),
      .domain_label = cell.at("domain_label").get<std::string>(),
      .solver_label = cell.at("solver_label").get<std::string>()}
      .name();
}

}  // namespace fogbench
