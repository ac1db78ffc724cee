#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// What a reader should know before trusting a summary's cells, whose rows came from `builds`
// builds.
std::vector<std::string> notes_on(const Json& cells, std::size_t builds);

}  // namespace fogbench
