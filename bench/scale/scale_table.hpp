#pragma once

#include <string>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// The results of fogbench scale as text: a table for each part that was run.
std::string scale_table(const Json& results);

}  // namespace fogbench
