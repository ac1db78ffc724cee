#pragma once

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// A summary's `sweeps`: for each numeric option, the lines of cells that differ in it alone.
// Cells are compared as the user wrote them, since an "auto" may follow the swept option.
Json find_sweeps(const Json& cells);

}  // namespace fogbench
