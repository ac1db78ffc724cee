#pragma once

#include <filesystem>
#include <string>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// The summary as a table with its notes.
std::string summary_table(const Json& summary);

// Writes summary.json, summary.txt and the plots.
void save_report(const Json& summary, const std::filesystem::path& folder);

}  // namespace fogbench
