#pragma once

#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// A worker gives a pulse once it is set up, and then after any step that ends this long after the
// last pulse.
inline constexpr double kPulseSeconds = 0.25;

// What a worker process does: given an episode's number, it plays that episode of the cell and
// answers with the measured fields of its row, as a JSON object on one line. The steps of a traced
// study follow on the next lines.
ChildProcess::Handler episode_worker(const Study& study, const StudyCell& cell);

}  // namespace fogbench
