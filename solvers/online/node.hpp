#pragma once

// A node of a search tree, and the ways in which threads may share it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>

#include "fogbench/kernels/arena.hpp"
#include "fogbench/kernels/prefetch.hpp"
#include "fogbench/kernels/ucb.hpp"

namespace fogbench {

using NodeIndex = Arena::Index;

enum class Sharing : std::uint8_t {
  kPrivate,   // One thread: plain loads and stores.
  kLockFree,  // Atomics, and private deltas on well-visited actions.
  kLocked,    // A spin lock in every node: the baseline that the others are measured against.
};

// A view of one node with A actions, A rounded up to an even number:
//
//   bytes  field        written by                       on a shared tree
//   4      observation  the creator, before publishing   constant
//   2 × 4  siblings     whoever links a sibling          set once, by a releasing compare-and-swap
//   4      visits       each simulation that arrives     a hint; under kLocked its top bit locks
//   A × 4  started      each simulation that leaves      a hint
//   A × 8  tallies      each simulation that finishes    exact, by compare-and-swap
//   A × 8  children     whoever links a child            as siblings
//
// A hint is written with a relaxed load and store, which is wait-free and many times cheaper than
// an atomic add. Two threads that start an action in the same instant may therefore count once.
// That only steers the search: choose_arm reads `started` as at least the exact count of finished
// simulations, and results come from the tallies alone.
//
// The children of one action form a binary trie with two roots. The observation's lowest bit picks
// the root, and successive bits of its hash pick siblings from there. So there is no table by
// observation, a look-up takes O(log children) steps, and two outcomes usually take one.
class Node {
 public:
  static constexpr std::size_t kHeaderCells = 4;

  static std::size_t slots_for(std::size_t actions) { return actions + (actions % 2); }
  static std::size_t units_for(std::size_t actions) {
    return (kHeaderCells + (5 * slots_for(actions)) + Arena::kUnitCells - 1) / Arena::kUnitCells;
  }

  Node(Cell* cells, std::size_t slots) : cells_(cells), slots_(slots) {}

  [[nodiscard]] Cell& observation() const { return cells_[0]; }
  [[nodiscard]] NodeIndex& sibling(Cell side) const { return cells_[1 + side]; }
  [[nodiscard]] Cell& visits() const { return cells_[3]; }
  [[nodiscard]] Cell* started() const { return cells_ + kHeaderCells; }
  [[nodiscard]] Tally* tallies() const { return reinterpret_cast<Tally*>(started() + slots_); }
  [[nodiscard]] NodeIndex* children() const { return started() + (3 * slots_); }

  [[nodiscard]] NodeIndex& first_child(Cell action, Cell observation) const {
    return children()[(2 * action) + (observation & 1U)];
  }

  // Fetches all but the children, ready to be written.
  void prefetch() const {
    for (const Cell* line = cells_; line < children(); line += 16) prefetch_to_write(line);
    prefetch_to_write(children() - 1);
  }

  static constexpr Cell kLockBit = 1U << 31;

  // Returns how many attempts found the node locked.
  [[nodiscard]] std::uint32_t lock() const {
    const std::atomic_ref word(visits());
    std::uint32_t failures = 0;
    while ((word.fetch_or(kLockBit, std::memory_order_acquire) & kLockBit) != 0) {
      ++failures;
      // The holder may have been descheduled, so do not spin for a whole time slice.
      for (int spins = 0; (word.load(std::memory_order_relaxed) & kLockBit) != 0; ++spins) {
        if (spins > 1000) std::this_thread::yield();
      }
    }
    return failures;
  }
  void unlock() const {
    const std::atomic_ref word(visits());
    word.store(word.load(std::memory_order_relaxed) & ~kLockBit, std::memory_order_release);
  }

 private:
  Cell* cells_;
  std::size_t slots_;
};

// From indices to nodes. It is small, so that a loop can keep it in registers.
struct NodeMap {
  Cell* cells;
  std::size_t actions;
  std::size_t slots;

  Node operator[](NodeIndex index) const {
    return {cells + (std::size_t{index} * Arena::kUnitCells), slots};
  }
};

template <Sharing S, class T>
T read(T& field, std::memory_order order = std::memory_order_relaxed) {
  if constexpr (S == Sharing::kPrivate) {
    return field;
  } else {
    return std::atomic_ref(field).load(order);
  }
}

template <Sharing S, class T>
void write(T& field, T value) {
  if constexpr (S == Sharing::kPrivate) {
    field = value;
  } else {
    std::atomic_ref(field).store(value, std::memory_order_relaxed);
  }
}

}  // namespace fogbench
