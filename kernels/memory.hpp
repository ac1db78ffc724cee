#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace fogbench {

// The machine's main memory.
std::size_t machine_bytes();

// Throws a UsageError, naming `what`, if it needs more than half of that.
void require_memory(double bytes, std::string_view what);

// Moves heap memory that holds only zeros onto huge pages, where the system has them. Streaming
// through small pages restarts the hardware's prefetching every 4 KB.
void use_huge_pages(std::span<std::byte> zeros);

}  // namespace fogbench
