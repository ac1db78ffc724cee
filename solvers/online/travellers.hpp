#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "fogbench/solvers/online/node.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// What becomes of a simulation after a step in the tree. The first two are what Model::step writes
// for a lane that goes on, and for one that ends.
enum Fate : Cell { kLeaf = 0, kEnded = 1, kInside = 2 };  // NOLINT(performance-enum-size)

// What a simulation carries, as columns of one buffer so that one call moves them all.
class Travellers {
 public:
  Travellers(const ModelInfo& info, std::size_t lanes)
      : buffer_(info.state_width + info.history_width + 2, lanes + kWidestLanes),
        all(buffer_.view()),
        states(all.slice(0, info.state_width)),
        histories(all.slice(info.state_width, info.history_width)),
        ids(all.column(all.width - 2)),
        places(all.column(all.width - 1)) {}

  // Puts a wave at the root, with states drawn from the belief.
  void start(const Situation& situation, NodeIndex root, std::size_t width,
             const Noise& noise) const {
    situation.belief.sample(states, width, noise);
    copy_lanes(repeated(situation.history), histories, width);
    std::iota(ids, ids + width, 0);
    std::fill_n(places, width, root);
  }

  // Adds those at a leaf to the `leaf_count` in `leaves`, and packs and counts those still inside.
  std::size_t sort_out(std::span<const Cell> fates, int steps_left, const Travellers& leaves,
                       std::size_t& leaf_count) const {
    const std::size_t left = pack_lanes(all, fates, kLeaf, leaves.all.from(leaf_count));
    std::fill_n(leaves.places + leaf_count, left, steps_left);
    leaf_count += left;
    return pack_lanes(all, fates, kInside, all);
  }

 private:
  Buffer buffer_;

 public:
  const Columns all;
  const Columns states;
  const Columns histories;
  Cell* const ids;     // The simulation's number within the wave.
  Cell* const places;  // In the tree, its node. At a leaf, the steps that it has left.
};

}  // namespace fogbench
