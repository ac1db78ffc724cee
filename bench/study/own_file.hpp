#pragma once

// Output may be aimed at a folder of the user's, where names such as report.tex are common. So each
// kind of file that fogbench writes has a mark in its first line, and no other file is replaced.

#include <filesystem>
#include <string_view>

namespace fogbench {

bool has_mark(const std::filesystem::path& file, std::string_view mark);

// Makes the file's folder. Throws a UsageError unless the file is absent, empty or marked.
void prepare_to_replace(const std::filesystem::path& file, std::string_view mark);

}  // namespace fogbench
