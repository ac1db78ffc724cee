#pragma once

#include <string>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

// A summary's cells, comparisons or targets, one to a line and at full precision. A number that is
// unknown is left empty. Text that a spreadsheet would run as a formula gets an apostrophe first.
std::string as_csv(const Json& records);

}  // namespace fogbench
