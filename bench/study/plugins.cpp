#include "fogbench/bench/study/plugins.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "fogbench/bench/startup/stamp.hpp"
#include "fogbench/bench/study/files.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/simd_target.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> kKinds = {"domain", "solver", "belief"};

std::vector<Plugin>& plugins() {
  static std::vector<Plugin> all;
  return all;
}

// The stamp is read from the file's bytes: a plug-in for another fogbench may crash as it loads.
void require_our_stamp(std::string_view bytes, const std::string& file) {
  const std::size_t start = bytes.find(kStamp.mark.data());
  if (!bytes.starts_with("\177ELF") || start == std::string_view::npos) {
    throw UsageError(fmt::format(
        "{} is not a fogbench plug-in; build one with CMake's fogbench_add_plugin", file));
  }
  Stamp theirs{};
  bytes.copy(reinterpret_cast<char*>(&theirs), sizeof theirs, start);
  theirs.version.back() = '\0';
  const auto refuse = [&](const std::string& built_for, const std::string& ours) {
    throw UsageError(fmt::format("{} was built for {}, and this is {}; build it against this one",
                                 file, built_for, ours));
  };
  if (theirs.version != kStamp.version) {
    refuse(fmt::format("fogbench {}", theirs.version.data()),
           fmt::format("fogbench {}", kStamp.version.data()));
  }
  if (theirs.lanes != kStamp.lanes) {
    refuse(fmt::format("a SIMD target of {} lanes", theirs.lanes),
           fmt::format("a fogbench for {}, of {} lanes", simd_target(), kStamp.lanes));
  }
}

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:08x}", checksum.checksum());
}

// Notes what one registry holds, to tell later what a plug-in has added.
template <class Entry>
class Arrivals {
 public:
  [[nodiscard]] std::vector<std::string> names(const std::string& file) const {
    const std::vector<const Entry*>& all = Registry<Entry>::entries();
    std::vector<std::string> added;
    for (const Entry* entry : all) {
      if (std::ranges::contains(before_, entry)) continue;
      const std::string& name = added.emplace_back(entry->about.name);
      const auto same_name = [&](const Entry* other) { return other->about.name == name; };
      if (std::ranges::count_if(all, same_name) > 1) {
        throw UsageError(fmt::format("{} adds the {} '{}', but there is one of that name already",
                                     file, Entry::kKind, name));
      }
      if (name.empty() || name.contains(':')) {
        throw UsageError(fmt::format("{} adds the {} '{}', but a name is a word with no colon",
                                     file, Entry::kKind, name));
      }
    }
    return added;
  }

 private:
  std::vector<const Entry*> before_ = Registry<Entry>::entries();
};

Json record_of(const Plugin& plugin) {
  return {{"path", plugin.path.string()},
          {"checksum", plugin.checksum},
          {"domains", plugin.domains},
          {"solvers", plugin.solvers},
          {"beliefs", plugin.beliefs}};
}

bool provides(const Json& record, std::string_view kind, const Json& name) {
  return std::ranges::contains(record.at(fmt::format("{}s", kind)), name);
}

// Whether a loaded plug-in has any of this one's names, as a moved or rebuilt file would.
bool is_replaced(const Json& record) {
  for (const Plugin& plugin : plugins()) {
    const Json loaded = record_of(plugin);
    for (const std::string_view kind : kKinds) {
      for (const Json& name : loaded[fmt::format("{}s", kind)]) {
        if (provides(record, kind, name)) return true;
      }
    }
  }
  return false;
}

bool is_used(const Json& record, const Json& cells) {
  for (const Json& cell : cells) {
    for (const std::string_view kind : kKinds) {
      if (provides(record, kind, cell.at("resolved").at(kind).at("name"))) return true;
    }
  }
  return false;
}

void load_recorded(const Json& record) {
  const auto path = record.at("path").get<std::string>();
  try {
    load_plugin(path);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format(
        "the results were made with a plug-in, but {}. If it has moved, give it with --plugin",
        error.what()));
  }
  const bool rebuilt = plugins().back().checksum != record.at("checksum").get<std::string>();
  tell(fmt::format("loaded {}, which the results name{}", path,
                   rebuilt ? "; it has changed since" : ""));
}

}  // namespace

void load_plugin(const fs::path& file) {
  const std::string bytes = read_file(file, kMaxPluginBytes);
  const std::string name = file.string();
  Plugin plugin{.path = fs::weakly_canonical(fs::absolute(file)), .checksum = checksum_of(bytes)};
  if (std::ranges::contains(plugins(), plugin.checksum, &Plugin::checksum)) return;
  require_our_stamp(bytes, name);

  const Arrivals<DomainEntry> domains;
  const Arrivals<SolverEntry> solvers;
  const Arrivals<BeliefEntry> beliefs;
  if (dlopen(plugin.path.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    throw UsageError(fmt::format("cannot load the plug-in: {}", dlerror()));
  }
  plugin.domains = domains.names(name);
  plugin.solvers = solvers.names(name);
  plugin.beliefs = beliefs.names(name);
  if (plugin.domains.empty() && plugin.solvers.empty() && plugin.beliefs.empty()) {
    throw UsageError(
        fmt::format("{} adds no domain, solver or belief; each needs a Registered<...> constant, "
                    "and symbols must not be hidden",
                    name));
  }
  plugins().push_back(std::move(plugin));
}

const std::vector<Plugin>& loaded_plugins() { return plugins(); }

Json plugin_records(const Json& earlier) {
  Json records = Json::array();
  for (const Plugin& plugin : plugins()) records.push_back(record_of(plugin));
  for (const Json& record : earlier) {
    if (!is_replaced(record)) records.push_back(record);
  }
  return records;
}

void load_recorded_plugins(const Json& manifest) {
  try {
    for (const Json& record : manifest.value("plugins", Json::array())) {
      if (is_used(record, manifest.at("cells")) && !is_replaced(record)) load_recorded(record);
    }
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("the manifest's plug-ins are damaged: {}", error.what()));
  }
}

}  // namespace fogbench
