#pragma once

// One worker's access to a tree: choosing actions, finding children and recording returns.
//
// Near the root, every simulation of every thread passes through the same few actions. So once an
// action is well visited, a worker that chooses it takes a lease: it counts several simulations as
// started at once, sends its next arrivals at that node the same way without looking, and sums
// their returns in a private delta that starts from zero. The shared node is touched once to take
// the lease and once for each merge. A lease is at most a sixteenth of the action's visits, which
// moves its exploration term by 3%.

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "fogbench/solvers/online/tree.hpp"

namespace fogbench {

inline constexpr std::size_t kWidestWave = 1024;

struct ClimbSettings {
  float exploration = 1;
  std::uint32_t expand_after = 1;   // Visits that an action needs before it gets children.
  std::uint32_t longest_lease = 1;  // 1 makes every simulation choose for itself.
  std::uint32_t lease_shift = 4;    // A lease is the action's visits over 2 to this power.
};

// An action taken at a node.
struct Choice {
  Choice() = default;
  Choice(NodeIndex at, Cell action, bool deferred, bool expands)
      : node(at),
        packed((action << 2) | (static_cast<Cell>(deferred) << 1) | static_cast<Cell>(expands)) {}

  [[nodiscard]] Cell action() const { return packed >> 2; }
  // Its return goes to a private delta.
  [[nodiscard]] bool deferred() const { return (packed & 2U) != 0; }
  // 1 if the simulation goes on to a child, rather than to a leaf estimate.
  [[nodiscard]] Cell expands() const { return packed & 1U; }

  NodeIndex node = Arena::kNone;
  Cell packed = 0;
};

template <Sharing S>
class Climber {
 public:
  Climber(Tree& tree, const ClimbSettings& settings)
      : tree_(&tree), map_(tree.map()), settings_(settings), bonus_(settings.exploration) {}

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

  // Chooses an action at each of `nodes` and counts it as started. Wait-free, except under kLocked.
  FOGBENCH_FLATTEN void choose(std::span<const NodeIndex> nodes, Stream stream, Choice* choices) {
    // Which lanes have a lease is unpredictable, so they are sorted out without a branch.
    std::size_t count = 0;
    for (Cell lane = 0; lane < nodes.size(); ++lane) {
      Lease& lease = leases_[slot_of(nodes[lane])];
      const Cell served = lease.serves(nodes[lane]);
      lease.left -= served;
      choices[lane] = lease.choice;
      unserved_[count] = lane;
      count += 1 - served;
    }
    const auto lanes = std::span(unserved_).first(count);
    if (map_.actions <= kRegisterLanes) {
      choose_afresh<true>(nodes, lanes, stream.bits(), choices);
    } else {
      choose_afresh<false>(nodes, lanes, stream.bits(), choices);
    }
  }

  // Starts to fetch the link that prefetch_child will read...
  void prefetch_children(const Choice& choice) const {
    prefetch(&map_[choice.node].first_child(choice.action(), 0));
  }
  // ...and the node that `find` is likely to give.
  void prefetch_child(const Choice& choice, Cell observation) const {
    map_[read<S>(map_[choice.node].first_child(choice.action(), observation))].prefetch();
  }

  // The child for this observation, or Arena::kNone. Wait-free.
  [[nodiscard]] NodeIndex find(const Choice& choice, Cell observation) const {
    return search(first_place(choice, observation), observation).node;
  }

  // `find` for each of `lanes`, into nodes[lane]. The lanes take their turns in the tries together,
  // so that one's cache miss does not hold up the others.
  void find_each(std::span<const Cell> lanes, const Choice* choices, const Cell* observations,
                 NodeIndex* nodes) {
    std::size_t searching = 0;
    const auto note = [&](Cell lane, const Place& place) {
      places_[lane] = place;
      nodes[lane] = place.node;
      unserved_[searching] = lane;
      // Node 0 is never used, but can be read.
      searching += static_cast<Cell>(place.node != Arena::kNone) &
                   static_cast<Cell>(map_[place.node].observation() != observations[lane]);
    };
    for (const Cell lane : lanes) note(lane, first_place(choices[lane], observations[lane]));
    while (searching > 0) {
      for (const Cell lane : std::span(unserved_).first(std::exchange(searching, 0))) {
        note(lane, next_place(places_[lane]));
      }
    }
  }

  // The child for this observation, built if need be; Arena::kNone if the arena is full.
  // Lock-free: an attempt to link it fails only because another thread linked a node.
  NodeIndex find_or_add(const Choice& choice, Cell observation, const Offer& offer) {
    return add_from(first_place(choice, observation), observation, offer);
  }
  // The same, for a lane of the last find_each.
  NodeIndex add_for(Cell lane, Cell observation, const Offer& offer) {
    return add_from(places_[lane], observation, offer);
  }

  // Records a finished simulation. If it is deferred, the tree shows it after the next merge.
  // Lock-free, except under kLocked.
  void record(const Choice& choice, float value) {
    if (!choice.deferred()) {
      add(choice, value, 1);
      return;
    }
    Delta& delta = deltas_[slot_of(choice.node + (choice.packed << 18))];
    if (delta.choice.node != choice.node || delta.choice.packed != choice.packed) {
      if (delta.count > 0) {
        merge(delta);
      } else {
        unmerged_.push_back(&delta);
      }
      delta = {choice, 0, 0};
    }
    ++delta.count;
    delta.sum += value;
  }

  // Adds every private delta to the tree.
  void merge() {
    for (const Delta* delta : unmerged_) {
      prefetch_to_write(map_[delta->choice.node].tallies() + delta->choice.action());
    }
    for (Delta* delta : unmerged_) merge(std::exchange(*delta, {}));
    unmerged_.clear();
  }

 private:
  struct Lease {
    Choice choice;
    Cell left = 0;

    [[nodiscard]] Cell serves(NodeIndex node) const {
      return static_cast<Cell>(choice.node == node) & static_cast<Cell>(left > 0);
    }
  };
  struct Delta {
    Choice choice;
    Cell count = 0;
    double sum = 0;
  };
  struct Place {
    NodeIndex* link;
    NodeIndex node;  // What the link held.
    Cell turns;      // Its bits pick the siblings from here on.
  };

  static constexpr Cell kLeaseAfterVisits = 64;
  // A delta costs more than it saves unless several returns share it.
  static constexpr Cell kDeferFromLength = 8;
  static constexpr int kSlotBits = 9;
  static std::size_t slot_of(Cell key) { return (key * 0x9e3779b9U) >> (32 - kSlotBits); }

  template <bool OneVector>
  void choose_afresh(std::span<const NodeIndex> nodes, std::span<const Cell> lanes,
                     std::uint64_t random, Choice* choices) {
    const ClimbSettings settings = settings_;
    const NodeMap map = map_;
    for (const Cell lane : lanes) {
      const NodeIndex index = nodes[lane];
      Choice& choice = choices[lane];
      Lease& lease = leases_[slot_of(index)];
      if (lease.serves(index) != 0) {  // An earlier lane has just taken it.
        --lease.left;
        choice = lease.choice;
        continue;
      }

      const Node node = map[index];
      if constexpr (S == Sharing::kLocked) effort_.failed_swaps += node.lock();
      const Cell word = read<S>(node.visits());
      const Cell visits = word & ~Node::kLockBit;
      random += 0x9e3779b97f4a7c15;
      const Cell action = choose_arm<S != Sharing::kPrivate, OneVector>(
          {node.started(), node.tallies(), map.actions}, visits, bonus_(visits), random);
      const Cell started =
          std::max(read<S>(node.started()[action]), read<S>(node.tallies()[action]).count);
      const bool expands = started >= settings.expand_after;
      Cell length = 1;
      choice = {index, action, false, expands};
      if (visits >= kLeaseAfterVisits) {
        length = std::clamp(started >> settings.lease_shift, 1U, settings.longest_lease);
        choice = {index, action, length >= kDeferFromLength, expands};
        if (lease.left > 0) [[unlikely]] {
          give_back(lease);
        }
        lease = {choice, length - 1};
      }
      write<S>(node.started()[action], started + length);
      write<S>(node.visits(), word + length);
      if constexpr (S == Sharing::kLocked) node.unlock();
    }
  }

  // An evicted lease must not leave its unused simulations counted as started.
  void give_back(const Lease& lease) {
    const Node node = map_[lease.choice.node];
    for (Cell* hint : {&node.started()[lease.choice.action()], &node.visits()}) {
      const Cell value = read<S>(*hint);
      write<S>(*hint, value - std::min(value, lease.left));
    }
  }

  static Place place_at(NodeIndex& link, Cell turns) {
    return {&link, read<S>(link, std::memory_order_acquire), turns};
  }
  // Odd multipliers permute the words, so two observations part ways within 32 turns.
  [[nodiscard]] Place first_place(const Choice& choice, Cell observation) const {
    return place_at(map_[choice.node].first_child(choice.action(), observation),
                    observation * 0x9e3779b9U);
  }
  [[nodiscard]] Place next_place(const Place& place) const {
    return place_at(map_[place.node].sibling(place.turns >> 31), place.turns << 1);
  }
  [[nodiscard]] Place search(Place place, Cell observation) const {
    while (place.node != Arena::kNone && map_[place.node].observation() != observation) {
      place = next_place(place);
    }
    return place;
  }

  NodeIndex add_from(Place place, Cell observation, const Offer& offer) {
    const auto search_on = [&] { place = search(place_at(*place.link, place.turns), observation); };
    search_on();
    if (place.node != Arena::kNone) return place.node;
    const NodeIndex made = tree_->build(cursor_, observation, offer);
    if (made == Arena::kNone) return made;
    while (!link(*place.link, made)) {
      ++effort_.failed_swaps;
      search_on();
      if (place.node != Arena::kNone) {
        ++effort_.wasted_nodes;
        cursor_.undo(made);
        return place.node;
      }
    }
    ++effort_.nodes;
    return made;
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
    add(delta.choice, delta.sum, delta.count);
  }

  void add(const Choice& choice, double sum, Cell count) {
    const Node node = map_[choice.node];
    Tally& tally = node.tallies()[choice.action()];
    if constexpr (S == Sharing::kLockFree) {
      effort_.failed_swaps += add_shared(tally, sum, count);
    } else {
      if constexpr (S == Sharing::kLocked) effort_.failed_swaps += node.lock();
      write<S>(tally, read<S>(tally).plus(sum, count));
      if constexpr (S == Sharing::kLocked) node.unlock();
    }
  }

  Tree* tree_;
  NodeMap map_;
  ClimbSettings settings_;
  ExplorationScales bonus_;
  Arena::Cursor cursor_;
  Effort effort_;
  // Both are caches: a newcomer evicts what has its slot.
  std::array<Lease, 1U << kSlotBits> leases_;
  std::array<Delta, 1U << kSlotBits> deltas_;
  std::vector<Delta*> unmerged_;
  std::array<Cell, kWidestWave + 1> unserved_{};
  std::array<Place, kWidestWave> places_{};
};

}  // namespace fogbench
