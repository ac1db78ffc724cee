#pragma once

#include <cstddef>
#include <string_view>

namespace fogbench {

// The machine's main memory.
std::size_t machine_bytes();

// Throws a UsageError, naming `what`, if it needs more than half of that.
void require_memory(double bytes, std::string_view what);

}  // namespace fogbench
