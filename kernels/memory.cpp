#include "fogbench/kernels/memory.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

std::size_t machine_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void require_memory(double bytes, std::string_view what) {
  const double limit = static_cast<double>(machine_bytes()) / 2;
  if (bytes > limit) {
    throw UsageError(fmt::format(
        "{} would take {:.1f} GB; the limit is half of this machine's memory, {:.1f} GB", what,
        bytes / 1e9, limit / 1e9));
  }
}

}  // namespace fogbench
