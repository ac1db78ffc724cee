#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// Memory for a search tree. Records are named by 32-bit indices, are never freed singly, and are
// all forgotten at once in constant time. Pages cost nothing until they are touched.
class Arena {
 public:
  using Index = std::uint32_t;
  static constexpr Index kNone = 0;
  static constexpr std::size_t kUnitCells = 4;  // An index counts units of 16 bytes.
  static constexpr std::size_t kUnitBytes = kUnitCells * sizeof(Cell);
  static constexpr std::size_t kMaxBytes = (std::size_t{1} << 32) * kUnitBytes;

  explicit Arena(std::size_t bytes);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  [[nodiscard]] Cell* at(Index index) const { return cells_ + (std::size_t{index} * kUnitCells); }

  // Forgets every record. No thread may be using the arena, and each needs a new Cursor.
  void clear();

  // Makes the first `bytes` resident, so that a search does not spend its budget on page faults.
  // The arena's records are lost.
  void touch(std::size_t bytes);

  // What cursors have claimed since the last clear.
  [[nodiscard]] std::size_t used_bytes() const;

  // One thread's allocator. It claims a chunk at a time with one atomic add, so it is wait-free.
  class Cursor {
   public:
    Cursor() = default;
    explicit Cursor(Arena& arena) : arena_(&arena) {}

    // Uninitialised memory, or kNone if the arena is full. A vector load may run past a record's
    // end without leaving this thread's memory.
    Index allocate(std::size_t units) {
      if (next_ + units > end_ && !claim(units)) [[unlikely]] {
        return kNone;
      }
      next_ += units;
      return static_cast<Index>(next_ - units);
    }

    // Gives back the latest allocation.
    void undo(Index latest) { next_ = latest; }

    [[nodiscard]] bool ran_out() const { return ran_out_; }

   private:
    bool claim(std::size_t units);

    Arena* arena_ = nullptr;
    std::size_t next_ = 0;
    std::size_t end_ = 0;
    bool ran_out_ = false;
  };

 private:
  std::size_t units_;
  Cell* cells_;
  std::size_t touched_bytes_ = 0;
  // Only grows during a search, and may pass units_. It orders nothing.
  alignas(64) std::atomic<std::size_t> claimed_units_ = 0;
};

}  // namespace fogbench
