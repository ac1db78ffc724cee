#pragma once

#include <filesystem>

#include "fogbench/bench/speed/jobs.hpp"
#include "fogbench/bench/study/json.hpp"

namespace fogbench::speed {

// Runs both inputs of a job in `scratch`, each through a new process of this program, as a user
// would. docs/scaling.md lists the keys of the result.
Json time_job(const Job& job, const std::filesystem::path& scratch, int timeout_seconds);

}  // namespace fogbench::speed
