#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "fogbench/bench/study/files.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {

// Makes the folder of a file that is to be written. Call it before the work, so that a bad path
// loses none. Throws a UsageError if `file` is not an ordinary file, or is the domain's own.
inline void prepare_out_file(const std::filesystem::path& file, const std::string& domain) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::equivalent(file, domain, ignored)) {
    throw UsageError(fmt::format("'{}' is the model itself; choose another name", file.string()));
  }
  if (!file.has_filename() || (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored))) {
    throw UsageError(fmt::format("'{}' is not the name of an ordinary file", file.string()));
  }
  make_output_folder(fs::absolute(file).parent_path());
}

}  // namespace fogbench
