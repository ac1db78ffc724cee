#pragma once

#include <filesystem>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// Raise it when a field changes its meaning or goes; adding one needs no new version.
inline constexpr int kFormatVersion = 1;

// Resolves the study's cells, and so throws a UsageError for anything wrong with them.
Json make_manifest(const Study& study, const Json& provenance);

// Throws a UsageError if the file is no manifest, or is of another format version.
Json read_manifest(const std::filesystem::path& file);

// The manifest for a folder that has `held` and is to be carried on as `wanted`. Cells keep their
// ids. Throws a UsageError with the reason unless `wanted` only adds cells or episodes.
Json extend_manifest(const Json& held, const Json& wanted);

// How tables and messages name one of a manifest's cells.
std::string cell_name(const Json& cell);

}  // namespace fogbench
