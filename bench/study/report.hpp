#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// The summary's tables and notes, for a terminal, without a long list of comparisons.
std::string summary_table(const Json& summary);

// The text of each page and table, by its path in the report's folder.
using ReportFiles = std::map<std::string, std::string>;

// Writes the summary in every format, and its plots. docs/reports.md lists the files. A page or a
// table of the user's own is left as it is, with a message.
ReportFiles save_report(const Json& summary, const std::filesystem::path& folder);

}  // namespace fogbench
