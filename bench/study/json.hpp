#pragma once

// Only names the JSON type: <nlohmann/json.hpp> is slow to compile, so sources include it
// themselves.

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "fogbench/domains/registry.hpp"

namespace fogbench {

using Json = nlohmann::ordered_json;

// One line. Bytes that are not UTF-8 become U+FFFD, and a number that is not finite becomes null.
std::string to_line(const Json& json);

// Indented, with a final newline.
std::string to_page(const Json& json);

// Throws a UsageError that names the file if it is unreadable or not JSON.
Json read_json(const std::filesystem::path& file);

// NaN for null.
double number_in(const Json& json);

Json json_of(const OptionValue& value);

// The name, version and option values of a domain, a solver or a belief.
Json json_of(const Description& about, const Options& options);

}  // namespace fogbench
