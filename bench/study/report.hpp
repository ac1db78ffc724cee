#pragma once

#include <filesystem>
#include <string>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// The summary's tables and notes, for a terminal, without a long list of comparisons.
std::string summary_table(const Json& summary);

// Writes the summary in every format, and its plots. docs/reports.md lists the files. Throws a
// UsageError, having written nothing, if a file of the user's own is in the way.
void save_report(const Json& summary, const std::filesystem::path& folder);

// The largest file of a report that is read back.
inline constexpr std::size_t kMaxReportBytes = std::size_t{1} << 30;

}  // namespace fogbench
