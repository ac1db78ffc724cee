#pragma once

// One worker's access to a tree: choosing actions, finding children and recording returns.
//
// Near the root, every simulation of every thread passes through the same few actions. So once an
// action is well visited, a worker that chooses it takes a lease: it counts several simulations as
// started at once, sends its next arrivals at that node the same way without looking, and sums
// their returns in a private delta that starts from zero. The shared node is touched twice for the
// whole lease. Leases are a small share of the action's visits, so they barely change the search.

#include <array>
#include <cstdint>
#include <vector>

#include "fogbench/solvers/online/tree.hpp"

namespace fogbench {

struct ClimbSettings {
  float exploration = 1;
  std::uint32_t expand_after = 1;   // Visits that an action needs before it gets children.
  std::uint32_t longest_lease = 1;  // 1 makes every simulation choose for itself.
  int lease_shift = 5;              // A lease is at most the action's visits / 2^lease_shift.
};

struct Choice {
  NodeIndex node;
  Cell action : 30;
  Cell leased : 1;
  Cell expands : 1;  // The simulation goes on to a child, rather than to a leaf estimate.
};

template <Sharing S>
class Climber {
 public:
  Climber(Tree& tree, const ClimbSettings& settings)
      : tree_(&tree),
        settings_(settings),
        bonus_(settings.exploration),
        started_copy_(tree.actions() + kWidestLanes),
        tallies_copy_(tree.actions() + kWidestLanes) {}

  // After the tree has restarted.
  void restart() {
    cursor_ = Arena::Cursor(tree_->arena());
    leases_.fill({});
    effort_ = {};
  }

  [[nodiscard]] const Tree& tree() const { return *tree_; }

  // The tree's counters only.
  [[nodiscard]] Effort effort() const {
    Effort effort = effort_;
    effort.full_arenas = cursor_.ran_out() ? 1 : 0;
    return effort;
  }

  // Chooses an action and counts it as started. Wait-free, except under kLocked.
  [[gnu::always_inline]] Choice choose(NodeIndex index, std::uint64_t random) {
    Lease& lease = leases_[slot_of(index)];
    if (lease.node == index && lease.left > 0) {
      --lease.left;
      return {index, lease.action, 1, 1};
    }

    const Node node = tree_->node(index);
    if constexpr (S == Sharing::kLocked) effort_.failed_swaps += node.lock();
    const Cell word = read<S>(node.visits());
    const Cell visits = word & ~Node::kLockBit;
    const Cell action = choose_arm(arms_of(node), visits, bonus_(visits), random);
    const Cell started =
        std::max(read<S>(node.started()[action]), read<S>(node.tallies()[action]).count);
    const Cell length = std::clamp(started >> settings_.lease_shift, 1U, settings_.longest_lease);
    write<S>(node.started()[action], started + length);
    write<S>(node.visits(), word + length);
    if constexpr (S == Sharing::kLocked) node.unlock();

    if (length > 1) {
      if (lease.left > 0) [[unlikely]]
        give_back(lease);
      lease = {index, action, length - 1};
    }
    return {index, action, length > 1, started >= settings_.expand_after};
  }

  // Starts to fetch what `find` will read first.
  void prefetch_children(const Choice& choice) const {
    __builtin_prefetch(tree_->node(choice.node).children() + choice.action);
  }
  void prefetch_first_child(const Choice& choice) const {
    const NodeIndex first = read<S>(tree_->node(choice.node).children()[choice.action]);
    __builtin_prefetch(&tree_->node(first).observation());
  }

  // The child for this observation, or Arena::kNone. Wait-free.
  [[nodiscard]] NodeIndex find(const Choice& choice, Cell observation) const {
    return search(choice, observation).node;
  }

  // The child for this observation, built if need be; Arena::kNone if the arena is full.
  // Lock-free: an attempt to link it fails only because another thread linked a node.
  NodeIndex find_or_add(const Choice& choice, Cell observation, const Offer& offer) {
    Place place = search(choice, observation);
    if (place.node != Arena::kNone) return place.node;
    const NodeIndex made = tree_->build(cursor_, observation, offer);
    if (made == Arena::kNone) return made;
    while (!link(*place.link, made)) {
      ++effort_.failed_swaps;
      place = search(choice, observation);
      if (place.node != Arena::kNone) {
        ++effort_.wasted_nodes;
        cursor_.undo(made);
        return place.node;
      }
    }
    ++effort_.nodes;
    return made;
  }

  // Records a finished simulation. Under a lease, others see it after the next merge.
  void record(const Choice& choice, float value) {
    if (!choice.leased) {
      add(choice.node, choice.action, value, 1);
      return;
    }
    const std::size_t slot = slot_of(choice.node + (choice.action << 20));
    Delta& delta = deltas_[slot];
    if (delta.node != choice.node || delta.action != choice.action) {
      if (delta.count > 0) {
        merge(delta);
      } else {
        unmerged_.push_back(&delta);
      }
      delta = {choice.node, choice.action, 0, 0};
    }
    ++delta.count;
    delta.sum += value;
  }

  // Adds every private delta to the tree.
  void merge() {
    for (const Delta* delta : unmerged_) {
      __builtin_prefetch(tree_->node(delta->node).tallies() + delta->action, 1);
    }
    for (Delta* delta : unmerged_) merge(std::exchange(*delta, {}));
    unmerged_.clear();
  }

 private:
  struct Lease {
    NodeIndex node = Arena::kNone;
    Cell action = 0;
    Cell left = 0;
  };
  struct Delta {
    NodeIndex node = Arena::kNone;
    Cell action = 0;
    Cell count = 0;
    double sum = 0;
  };
  struct Place {
    NodeIndex* link;
    NodeIndex node;  // What the link held.
  };

  static constexpr int kSlotBits = 9;
  static std::size_t slot_of(Cell key) { return (key * 0x9e3779b9U) >> (32 - kSlotBits); }

  // A shared node is read one atomic at a time into a plain copy, which vectors may then load.
  Arms arms_of(const Node& node) {
    const std::size_t actions = tree_->actions();
#ifdef COPY_ARMS
    if constexpr (S != Sharing::kPrivate) {
      for (std::size_t action = 0; action < actions; ++action) {
        started_copy_[action] = read<S>(node.started()[action]);
        tallies_copy_[action] = read<S>(node.tallies()[action]);
      }
      return {started_copy_.data(), tallies_copy_.data(), actions};
    }
#endif
    return {node.started(), node.tallies(), actions};
  }

  // An evicted lease must not leave its unused simulations counted as started.
  void give_back(const Lease& lease) {
    const Node node = tree_->node(lease.node);
    for (Cell* hint : {&node.started()[lease.action], &node.visits()}) {
      const Cell value = read<S>(*hint);
      write<S>(*hint, value - std::min(value, lease.left));
    }
  }

  [[nodiscard]] Place search(const Choice& choice, Cell observation) const {
    constexpr auto kAcquire = std::memory_order_acquire;
    NodeIndex* link = tree_->node(choice.node).children() + choice.action;
    NodeIndex node = read<S>(*link, kAcquire);
    // Odd multipliers permute the words, so two observations part ways within 32 turns.
    for (Cell turns = observation * 0x9e3779b9U; node != Arena::kNone; turns <<= 1) {
      // Which of two children matches is a coin toss, so take one turn without a branch.
      const Node here = tree_->node(node);
      const auto differs = -static_cast<std::ptrdiff_t>(here.observation() != observation);
      link += (&here.sibling(turns >> 31) - link) & differs;
      node = read<S>(*link, kAcquire);
      if (node != Arena::kNone && tree_->node(node).observation() == observation) break;
    }
    return {link, node};
  }

  static bool link(NodeIndex& link, NodeIndex made) {
    if constexpr (S == Sharing::kPrivate) {
      link = made;
      return true;
    } else {
      NodeIndex empty = Arena::kNone;
      return std::atomic_ref(link).compare_exchange_strong(empty, made, std::memory_order_release,
                                                           std::memory_order_relaxed);
    }
  }

  void merge(const Delta& delta) {
    ++effort_.merges;
    add(delta.node, delta.action, delta.sum, delta.count);
  }

  void add(NodeIndex index, Cell action, double sum, Cell count) {
    const Node node = tree_->node(index);
    Tally& tally = node.tallies()[action];
    if constexpr (S == Sharing::kLockFree) {
      effort_.failed_swaps += add_shared(tally, sum, count);
    } else {
      if constexpr (S == Sharing::kLocked) effort_.failed_swaps += node.lock();
      write<S>(tally, read<S>(tally).plus(sum, count));
      if constexpr (S == Sharing::kLocked) node.unlock();
    }
  }

  Tree* tree_;
  ClimbSettings settings_;
  ExplorationScales bonus_;
  Arena::Cursor cursor_;
  Effort effort_;
  std::array<Lease, 1U << kSlotBits> leases_;
  std::array<Delta, 1U << kSlotBits> deltas_;
  std::vector<Delta*> unmerged_;
  AlignedVector<Cell> started_copy_;
  AlignedVector<Tally> tallies_copy_;
};

}  // namespace fogbench
