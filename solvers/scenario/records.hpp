#pragma once

// The records of the tree that DESPOT and AdaOPS grow. Every value in it is already multiplied by
// the chance of reaching its belief and by the discount there, so a backup only adds and compares.
//
// A Node and all that it points to are built by one thread and published by one compare-and-swap
// on Child::node. From then on only Estimates and Child::node change. All live until the decision
// ends.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <span>

#include "fogbench/kernels/arena.hpp"

namespace fogbench::scenario {

inline constexpr float kHighest = std::numeric_limits<float>::max();

struct alignas(8) Interval {
  float lower;
  float upper;

  [[nodiscard]] float gap() const { return upper - lower; }
  bool operator==(const Interval&) const = default;
};
static_assert(std::atomic_ref<Interval>::is_always_lock_free);

// What is known of the value of a belief or of an action. Any thread may call any method.
class Estimate {
 public:
  // Sampled bounds can cross, and then the lower one is believed.
  Estimate(Interval bounds, float ceiling)
      : bounds_{bounds.lower, std::max(bounds.lower, bounds.upper)}, ceiling_(ceiling) {}

  [[nodiscard]] Interval bounds() const { return std::atomic_ref(bounds_).load(); }
  // The upper bound with no charge for the policy's size.
  [[nodiscard]] float ceiling() const { return std::atomic_ref(ceiling_).load(); }

  // Bounds only tighten, so backups may land in any order and none is lost. They are sequentially
  // consistent: of two threads that tighten siblings, at least one then sees both.
  // Lock-free; returns the attempts that were lost to other threads.
  std::uint32_t tighten(Interval bounds, float ceiling) {
    const auto narrowed = [&](Interval seen) {
      const float lower = std::max(seen.lower, bounds.lower);
      return Interval{lower, std::max(lower, std::min(seen.upper, bounds.upper))};
    };
    return update(bounds_, narrowed) +
           update(ceiling_, [&](float seen) { return std::min(seen, ceiling); });
  }

  // A trial's way down and its way back. Wait-free; they order no other memory.
  void enter() { traffic().fetch_add(visits() < kMostVisits ? kVisit + 1 : 1, kRelaxed); }
  void leave() { traffic().fetch_sub(1, kRelaxed); }
  // Stops counting at about a million.
  [[nodiscard]] std::uint32_t visits() const { return traffic().load(kRelaxed) / kVisit; }

  // The share of the visits that are still in flight: a guess at how much of the gap other threads
  // are about to close.
  [[nodiscard]] float crowding() const {
    const std::uint32_t seen = traffic().load(kRelaxed);
    const std::uint32_t in_flight = seen % kVisit;
    const std::uint32_t visits = seen / kVisit;
    return in_flight == 0 ? 0 : static_cast<float>(in_flight) / static_cast<float>(visits);
  }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  static constexpr std::uint32_t kVisit = 1 << 11;  // More than there can be threads.
  static constexpr std::uint32_t kMostVisits = 1 << 20;

  [[nodiscard]] std::atomic_ref<std::uint32_t> traffic() const { return std::atomic_ref(traffic_); }

  // A value that would not change is not written, and its cache line stays shared.
  template <class T, class Change>
  static std::uint32_t update(T& value, Change change) {
    const std::atomic_ref shared(value);
    std::uint32_t failures = 0;
    T seen = shared.load();
    while (change(seen) != seen && !shared.compare_exchange_strong(seen, change(seen))) ++failures;
    return failures;
  }

  // Mutable because C++23 has no atomic_ref to a constant.
  mutable Interval bounds_;
  mutable float ceiling_;
  mutable std::uint32_t traffic_ = 0;  // Visits × kVisit + trials in flight.
};

// A belief. It has no particles until a trial enters it, when they are stepped again.
struct Child : Estimate {
  float fallback;  // The value of the default policy.
  float weight;    // The chance of reaching it.
  Cell witness;    // The first of the parent's particles that led here.
  Arena::Index node = Arena::kNone;
};

struct Edge : Estimate {
  float reward;
  Cell action;
  Arena::Index children;
  std::uint32_t child_count;
};

// An expanded belief. Its edges follow it, then its history, then the columns of its particles.
struct alignas(16) Node {
  std::uint32_t edge_count;
  std::uint32_t particle_count;

  [[nodiscard]] std::span<Edge> edges() { return {reinterpret_cast<Edge*>(this + 1), edge_count}; }
  [[nodiscard]] Cell* history() { return reinterpret_cast<Cell*>(edges().data() + edge_count); }
};

static_assert(sizeof(Child) == 32 && sizeof(Edge) == 32 && sizeof(Node) == Arena::kUnitBytes);

inline Node& node_at(const Arena& arena, Arena::Index index) {
  return *reinterpret_cast<Node*>(arena.at(index));
}

inline std::span<Child> children_of(const Arena& arena, const Edge& edge) {
  return {reinterpret_cast<Child*>(arena.at(edge.children)), edge.child_count};
}

// The backup of an action: its reward and its children's values, less the charge for one node.
inline Estimate sum_over(std::span<const Child> children, float reward, float lambda) {
  Interval bounds{reward - lambda, reward - lambda};
  float ceiling = reward;
  for (const Child& child : children) {
    const Interval part = child.bounds();
    bounds = {bounds.lower + part.lower, bounds.upper + part.upper};
    ceiling += child.ceiling();
  }
  return {bounds, ceiling};
}

}  // namespace fogbench::scenario
