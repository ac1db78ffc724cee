#pragma once

#include <string>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/bench/study/machine.hpp"

namespace fogbench {

// The checkout that was built, with "-dirty" if it had changes. The build generates it.
const char* commit();

// The version, commit, compiler and SIMD target, on one line.
std::string version_text();

// What a result must say about where it came from: {started, build, host}.
Json provenance(const Machine& machine);

}  // namespace fogbench
