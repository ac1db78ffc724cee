#pragma once

// A plug-in is a shared library whose domains, solvers and beliefs register themselves as it is
// loaded. It calls into this program, and stays until the program ends; workers inherit it.

#include <filesystem>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

struct Plugin {
  std::filesystem::path path;  // Absolute.
  std::string checksum;
  // The names that it registered.
  std::vector<std::string> domains = {};
  std::vector<std::string> solvers = {};
  std::vector<std::string> beliefs = {};
};

// Does nothing if a file with the same bytes is loaded. Throws a UsageError if this is no plug-in
// or was built for another fogbench, before any of its code runs; or if it takes a name in use.
void load_plugin(const std::filesystem::path& file);

const std::vector<Plugin>& loaded_plugins();

// A manifest's "plugins": those that are loaded, and those of `earlier` that they do not replace.
Json plugin_records(const Json& earlier);

// Loads each plug-in that a manifest records and its cells use, unless a loaded one has taken its
// place. This runs code that the folder chose, so commands that only read rows must not call it.
void load_recorded_plugins(const Json& manifest);

}  // namespace fogbench
