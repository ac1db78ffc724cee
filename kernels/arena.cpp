#include "fogbench/kernels/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace fogbench {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kChunkUnits = 1024;
// Room for two vectors at the end of a chunk. The same at the arena's start keeps index 0 unused.
constexpr std::size_t kSlackUnits = 2 * kWidestLanes / Arena::kUnitCells;

Cell* map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot reserve memory for the tree");
  }
  // A tree is walked at random, and small pages would miss the TLB at every level.
  madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<Cell*>(pages);
}

}  // namespace

Arena::Arena(std::size_t bytes)
    : units_(std::min(bytes, kMaxBytes) / kUnitBytes), cells_(map_pages(units_ * kUnitBytes)) {
  clear();
}

Arena::~Arena() { munmap(cells_, units_ * kUnitBytes); }

void Arena::clear() { claimed_units_.store(kSlackUnits, std::memory_order_relaxed); }

void Arena::touch(std::size_t bytes) {
  bytes = std::min(bytes, units_ * kUnitBytes);
  for (; touched_bytes_ < bytes; touched_bytes_ += kPageBytes) {
    cells_[touched_bytes_ / sizeof(Cell)] = 0;
  }
}

std::size_t Arena::used_bytes() const {
  return std::min(claimed_units_.load(std::memory_order_relaxed), units_) * kUnitBytes;
}

bool Arena::Cursor::claim(std::size_t units) {
  if (ran_out_) return false;
  const std::size_t chunk = (std::max<std::size_t>(kChunkUnits / units, 1) * units) + kSlackUnits;
  const std::size_t first = arena_->claimed_units_.fetch_add(chunk, std::memory_order_relaxed);
  ran_out_ = first + chunk > arena_->units_;
  if (ran_out_) return false;
  next_ = first;
  end_ = first + chunk - kSlackUnits;
  return true;
}

}  // namespace fogbench
