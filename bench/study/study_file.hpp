#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// Reads the TOML of docs/studies.md. Throws a UsageError with the line and the cause.
// `file` is where the text came from; `cores` is what cap_threads lowers thread counts to.
// It loads the study's plug-ins, and calls `after_plugins` before it looks up any name.
Study parse_study(std::string_view text, const std::filesystem::path& file, int cores,
                  const std::function<void()>& after_plugins = nullptr);

}  // namespace fogbench
