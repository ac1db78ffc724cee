#include "fogbench/solvers/online/tree.hpp"

#include <algorithm>

namespace fogbench {

Tree::Tree(std::size_t bytes, std::size_t actions, float patience, std::span<const float> openings,
           std::size_t note_cells)
    : arena_(bytes),
      actions_(actions),
      slots_(Node::slots_for(actions)),
      note_units_((note_cells + Arena::kUnitCells - 1) / Arena::kUnitCells),
      patience_(patience) {
  for (const float visits : openings) untried_.push_back({visits, 0});
}

void Tree::restart(const Offer& offer, Stream action_stream) {
  action_stream_ = action_stream;
  arena_.clear();
  Arena::Cursor cursor(arena_);
  root_ = build(cursor, 0, offer);
}

NodeIndex Tree::build(Arena::Cursor& cursor, Cell observation, const Offer& offer) const {
  const NodeIndex index = cursor.allocate(node_units());
  if (index == Arena::kNone) return index;
  const Node made = node(index);
  // The next node to be built lies just beyond this one.
  node(index + (2 * node_units())).prefetch();

  // Whole vectors spill into the fields that follow, so the fields are written in order. The last
  // spills into memory that is not yet allocated.
  const auto clear = [](Cell* cells, std::size_t count) {
    for (std::size_t first = 0; first < count; first += kRegisterLanes) {
      store(Word<Vector>(0U), cells + first);
    }
  };
  made.sibling(0) = made.sibling(1) = Arena::kNone;
  made.observation() = observation;
  made.visits() = 0;
  clear(made.started(), slots_);
  if (!untried_.empty()) {
    std::ranges::copy(untried_, made.tallies());
    clear(made.children(), 2 * slots_);
    clear(notes(index), note_units_ * Arena::kUnitCells);
    return index;
  }
  // A vector covers half as many tallies as it has lanes: the even lanes are their means.
  const Int<Vector> lane = lane_index<Vector>();
  const Word<Vector> bit = select((lane & 1) == 0, Word<Vector>(1U) << as_word(lane >> 1), 0U);
  const Real<Vector> closed = select((lane & 1) == 0, kNeverOpens, 0.0F);
  for (std::size_t first = 0; first < slots_; first += kRegisterLanes / 2) {
    const auto member = [&](const ConstColumns& set) {
      return (bit & (set.at(first / 32, offer.lane) >> (first % 32))) != 0U;
    };
    const Real<Vector> opens =
        select(member(offer.favoured), 0.0F, select(member(offer.legal), patience_, closed));
    store(as_word(opens), reinterpret_cast<Cell*>(made.tallies() + first));
  }
  clear(made.children(), 2 * slots_);
  clear(notes(index), note_units_ * Arena::kUnitCells);
  return index;
}

void Tree::pool_root(std::vector<ActionValue>& totals) const {
  for (std::size_t action = 0; action < actions_; ++action) {
    const Tally tally = node(root_).tallies()[action];
    if (tally.count == 0) continue;
    ActionValue& total = totals[action];
    total.action = static_cast<Cell>(action);
    total.visits += tally.count;
    total.value += (tally.mean - total.value) * tally.count / static_cast<double>(total.visits);
  }
}

}  // namespace fogbench
