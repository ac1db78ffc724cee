#include "fogbench/solvers/objectives/front_tree.hpp"

#include <algorithm>
#include <tuple>

namespace fogbench::objectives {

// A front in the arena, as floats.
struct FrontTree::Stored {
  Arena::Index values;
  std::uint16_t size;
  std::uint16_t room;
};

// It is followed by the mean reward of the visits that entered a child, and then the mean return of
// those that stopped here.
struct FrontTree::ActionNotes {
  Stored front;
  Cell onward;
  Cell stops;
  Cell grown;    // 1 once it may have children. The leaf estimates before that no longer count.
  Cell blended;  // Its visits when the front was last worked out.

  [[nodiscard]] float* rewards() { return reinterpret_cast<float*>(this + 1); }
  [[nodiscard]] double stopped_share() const {
    return static_cast<double>(stops) / (stops + onward);
  }
};

namespace {

void add_to_means(float* means, Cell count, const Value& value, std::size_t objectives) {
  for (std::size_t part = 0; part < objectives; ++part) {
    means[part] = Tally{means[part], count}.plus(value[part], 1).mean;
  }
}

Value plus_scaled(Value value, const Value& other, double scale) {
  for (std::size_t part = 0; part < kMostObjectives; ++part) value[part] += scale * other[part];
  return value;
}

}  // namespace

std::size_t FrontTree::note_cells(const ModelInfo& info) {
  const std::size_t action = sizeof(ActionNotes) + (2 * info.reward_parts.size() * sizeof(float));
  return (sizeof(Stored) + (info.actions.count * action)) / sizeof(Cell);
}

FrontTree::FrontTree(const ModelInfo& info, Tree& tree, std::size_t most_vectors)
    : tree_(&tree),
      most_vectors_(most_vectors),
      scale_(info.reward_parts),
      discount_(info.discount) {
  for (std::size_t part = 0; part < scale_.objectives(); ++part) {
    per_volume_ *= scale_.per_unit()[part];
  }
}

void FrontTree::record(const Choice& choice, const Value& reward, const Value& value,
                       bool went_on) {
  const std::size_t objectives = scale_.objectives();
  const Cell action = choice.action();
  ActionNotes& own = notes(choice.node, action);
  Tally& tally = tree_->node(choice.node).tallies()[action];
  ++tally.count;
  if (choice.expands() > own.grown) std::tie(own.grown, own.stops) = std::pair(1, 0);
  if (went_on) {
    add_to_means(own.rewards(), own.onward++, reward, objectives);
  } else if (choice.expands() == own.grown) {
    add_to_means(own.rewards() + objectives, own.stops++, value, objectives);
  }

  // A blend costs as much as hundreds of steps, and one visit in many hardly moves it.
  if (tally.count <= own.blended + (own.blended / 8)) return;
  own.blended = tally.count;
  find_sequels(choice.node, action);
  blend(choice.node, action, sequels_, front_);
  if (!store(front_, own.front) && tally.count > 1) return;
  tally.mean = static_cast<float>(per_volume_ * hypervolume(front_, scale_.lowest(), objectives));

  front_.clear();
  for (Cell other = 0; other < tree_->actions(); ++other) {
    load(notes(choice.node, other).front, front_);
  }
  store(front_, history_front(choice.node));
}

Front FrontTree::of_root_action(Cell action) const {
  Front front;
  load(notes(tree_->root(), action).front, front);
  return front;
}

// Peels the children off from the last: each takes the vector that leaves the others a rest that
// they can blend.
std::vector<std::pair<Cell, Value>> FrontTree::shares_in(Cell action, const Value& value) {
  find_sequels(tree_->root(), action);
  std::vector<std::pair<Cell, Value>> shares;
  Value wanted = value;
  for (std::span<const Sequel> rest = sequels_; !rest.empty();) {
    const Sequel last = rest.back();
    rest = rest.first(rest.size() - 1);
    Front others;
    blend(tree_->root(), action, rest, others);
    Front own;
    load(history_front(last.node), own);
    Front sums;
    for (const Value& part : own) {
      for (const Value& other : others) sums.push_back(plus_scaled(other, part, last.weight));
    }
    const auto pair = static_cast<std::size_t>(&nearest(sums, wanted, scale_) - sums.data());
    shares.emplace_back(tree_->node(last.node).observation(), own[pair / others.size()]);
    wanted = others[pair % others.size()];
  }
  return shares;
}

FrontTree::Stored& FrontTree::history_front(NodeIndex node) const {
  return *reinterpret_cast<Stored*>(tree_->notes(node));
}

FrontTree::ActionNotes& FrontTree::notes(NodeIndex node, Cell action) const {
  const std::size_t cells = (sizeof(ActionNotes) / sizeof(Cell)) + (2 * scale_.objectives());
  return *reinterpret_cast<ActionNotes*>(tree_->notes(node) + (sizeof(Stored) / sizeof(Cell)) +
                                         (action * cells));
}

// Appends.
void FrontTree::load(const Stored& stored, Front& front) const {
  const auto* values = reinterpret_cast<const float*>(tree_->arena().at(stored.values));
  for (std::size_t index = 0; index < stored.size; ++index) {
    front.push_back(value_of<float>({values + (index * scale_.objectives()), scale_.objectives()}));
  }
}

// Reduces the front and stores it, and says whether that changed anything. In a full arena a front
// makes do with the room that it has.
bool FrontTree::store(Front& front, Stored& stored) {
  const std::size_t objectives = scale_.objectives();
  for (Value& value : front) {
    for (double& part : value) part = static_cast<float>(part);
  }
  keep_undominated(front, objectives);
  thin_out(front, most_vectors_, scale_.lowest(), objectives);
  bool changed = front.size() != stored.size;
  if (front.size() > stored.room) {
    const std::size_t room = std::min(2 * front.size(), most_vectors_);
    const Arena::Index wider =
        cursor_.allocate(((room * objectives) + Arena::kUnitCells - 1) / Arena::kUnitCells);
    if (wider != Arena::kNone) stored = {wider, 0, static_cast<std::uint16_t>(room)};
    thin_out(front, stored.room, scale_.lowest(), objectives);
  }
  auto* values = reinterpret_cast<float*>(tree_->arena().at(stored.values));
  for (const Value& value : front) {
    for (const double part : std::span(value).first(objectives)) {
      changed = changed || *values != part;
      *values++ = static_cast<float>(part);
    }
  }
  stored.size = static_cast<std::uint16_t>(front.size());
  return changed;
}

// The children that have a front, with their shares of the visits that went on.
void FrontTree::find_sequels(NodeIndex node, Cell action) {
  sequels_.clear();
  const auto meet = [&](NodeIndex child) {
    if (child != Arena::kNone) sequels_.push_back({child});
  };
  for (const Cell side : {0U, 1U}) meet(tree_->node(node).first_child(action, side));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t index = 0; index < sequels_.size(); ++index) {
    const Node child = tree_->node(sequels_[index].node);
    sequels_[index].weight = child.visits();
    for (const Cell side : {0U, 1U}) meet(child.sibling(side));
  }
  std::erase_if(sequels_, [&](const Sequel& next) { return history_front(next.node).size == 0; });
  double visits = 0;
  for (const Sequel& next : sequels_) visits += next.weight;
  const double onward = 1 - notes(node, action).stopped_share();
  for (Sequel& next : sequels_) next.weight *= discount_ * onward / visits;
}

void FrontTree::blend(NodeIndex node, Cell action, std::span<const Sequel> sequels, Front& front) {
  const std::size_t objectives = scale_.objectives();
  ActionNotes& own = notes(node, action);
  const double stopped = own.stopped_share();
  const Value from_stops =
      plus_scaled({}, value_of<float>({own.rewards() + objectives, objectives}), stopped);
  front.assign(1,
               plus_scaled(from_stops, value_of<float>({own.rewards(), objectives}), 1 - stopped));
  for (const Sequel& next : sequels) {
    if (front.size() > 1) {
      keep_undominated(front, objectives);
      thin_out(front, most_vectors_, scale_.lowest(), objectives);
    }
    child_.clear();
    load(history_front(next.node), child_);
    sums_.clear();
    for (const Value& sum : front) {
      for (const Value& part : child_) sums_.push_back(plus_scaled(sum, part, next.weight));
    }
    std::swap(front, sums_);
  }
}

const Value& nearest(std::span<const Value> front, const Value& target, const Scale& scale) {
  return *std::ranges::min_element(front, {}, [&](const Value& value) {
    constexpr double kSurplusCounts = 1e-3;
    double distance = 0;
    for (std::size_t part = 0; part < scale.objectives(); ++part) {
      const double lack = (target[part] - value[part]) * scale.per_unit()[part];
      distance += std::max(lack, -kSurplusCounts * lack);
    }
    return distance;
  });
}

}  // namespace fogbench::objectives
