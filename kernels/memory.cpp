#include "fogbench/kernels/memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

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

void use_huge_pages(std::span<std::byte> zeros) {
  constexpr std::size_t kHugePage = 2 << 20;
  void* start = zeros.data();
  std::size_t bytes = zeros.size();
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  bytes -= bytes % kHugePage;
  if (madvise(start, bytes, MADV_HUGEPAGE) != 0) return;
  // Dropped pages come back as zeros. Touch them now, so that no update pays for it.
  madvise(start, bytes, MADV_DONTNEED);
  for (std::size_t at = 0; at < bytes; at += kHugePage) static_cast<volatile char*>(start)[at] = 0;
}

}  // namespace fogbench
