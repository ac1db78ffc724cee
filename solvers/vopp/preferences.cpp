#include "fogbench/solvers/vopp/preferences.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "fogbench/kernels/lane_math.hpp"

namespace fogbench::vopp {

Preferences::Preferences(Arena& arena, const ModelInfo& info, const Settings& settings)
    : arena_(&arena),
      settings_(settings),
      discount_(static_cast<float>(info.discount)),
      first_preference_(1 / static_cast<float>(info.actions.count)),
      history_width_(info.history_width),
      set_width_(info.actions.set_width()),
      weights_(info.actions.count + kWidestLanes) {}

template <class T>
Arena::Index Preferences::allocate(std::size_t count) {
  return cursor_.allocate(((count * sizeof(T)) + Arena::kUnitBytes - 1) / Arena::kUnitBytes);
}

BeliefNode& Preferences::node_at(Arena::Index index) const {
  return *reinterpret_cast<BeliefNode*>(arena_->at(index));
}

BeliefNode* Preferences::child(Arena::Index& link, Cell signature) {
  Arena::Index* place = &link;
  for (Cell turns = signature * 0x9e3779b9U; *place != Arena::kNone; turns <<= 1) {
    BeliefNode& node = node_at(*place);
    if (node.signature == signature) return &node;
    place = &node.siblings[turns >> 31];
  }
  *place = allocate<BeliefNode>(1);
  if (*place == Arena::kNone) return nullptr;
  ++nodes_made_;
  return new (arena_->at(*place)) BeliefNode{.signature = signature};
}

bool Preferences::open(BeliefNode& node, ConstColumns histories, ConstColumns offered,
                       std::size_t lane, Cell iteration) {
  node.notes = allocate<Cell>(history_width_ + set_width_);
  if (node.notes == Arena::kNone) return false;
  Cell* note = arena_->at(node.notes);
  for (std::size_t index = 0; index < history_width_; ++index) *note++ = histories.at(index, lane);
  Cell untried = 0;
  for (std::size_t word = 0; word < set_width_; ++word) {
    untried += std::popcount(*note++ = offered.at(word, lane));
  }
  node.untried = untried;
  node.value = first_preference_ + (std::log(static_cast<float>(untried)) / settings_.sharpness);
  node.backups = iteration;
  return true;
}

// Systematic sampling: each lane has the right chances, and the counts vary as little as they can.
void Preferences::deal(BeliefNode& node, Cell first, Cell count, Stream stream,
                       std::vector<Run>& runs) {
  const std::size_t earlier_runs = runs.size();
  double reach = stream.unit();
  Cell dealt = 0;
  for (Arm& arm : arms(node)) {
    reach += static_cast<double>(arm.chance) * count;
    const Cell end = std::min(static_cast<Cell>(reach), count);
    if (end == dealt) continue;
    runs.push_back({&node, &arm, first + dealt, end - dealt});
    dealt = end;
    if (dealt == count) return;
  }
  if (node.untried == 0) {  // The chances fell short of 1 by rounding.
    if (dealt == 0) runs.push_back({&node, arms(node).data(), first, 0});
    runs.back().count += count - dealt;
    return;
  }

  draw_untried(node, count - dealt, stream);
  const Arm* const before = arms(node).data();
  if (!make_room(node, fresh_.size())) return;
  Arm* const after = arms(node).data();
  for (Run& run : std::span(runs).subspan(earlier_runs)) run.arm = after + (run.arm - before);
  for (const auto& [action, lanes] : fresh_) {
    Arm* const arm =
        new (after + node.tried++) Arm{.action = action, .preference = first_preference_};
    runs.push_back({&node, arm, first + dealt, lanes});
    dealt += lanes;
  }
}

// Draws uniformly from the untried actions into fresh_, and strikes those off.
void Preferences::draw_untried(BeliefNode& node, Cell count, Stream stream) {
  Cell* word = arena_->at(node.notes) + history_width_;
  Cell bits = *word;
  Cell passed = 0;  // The untried actions before those in `bits`.
  Cell base = 0;
  const auto take = [&](Cell rank, Cell lanes) {
    while (passed + std::popcount(bits) <= rank) {
      passed += std::popcount(bits);
      bits = *++word;
      base += 32;
    }
    for (; passed < rank; ++passed) bits &= bits - 1;
    const int bit = std::countr_zero(bits);
    *word &= ~(1U << bit);
    fresh_.emplace_back(base + bit, lanes);
  };

  fresh_.clear();
  const Cell choices = node.untried;
  if (count >= choices) {
    const double each = static_cast<double>(count) / choices;
    double reach = stream.child(0).unit();
    for (Cell rank = 0, dealt = 0; rank < choices; ++rank) {
      reach += each;
      const Cell end = rank + 1 < choices ? std::max(static_cast<Cell>(reach), dealt + 1) : count;
      take(rank, end - std::exchange(dealt, end));
    }
  } else {
    // One draw from each stretch. An even stride would fall in step with a product of actions.
    const double stretch = static_cast<double>(choices) / count;
    for (Cell lane = 0, last = choices; lane < count; ++lane) {
      const Cell rank =
          std::min(static_cast<Cell>((lane + stream.child(lane).unit()) * stretch), choices - 1);
      if (std::exchange(last, rank) == rank) {
        ++fresh_.back().second;
      } else {
        take(rank, 1);
      }
    }
  }
  node.untried -= fresh_.size();
}

bool Preferences::make_room(BeliefNode& node, Cell more) {
  const Cell needed = node.tried + more;
  if (needed <= node.room) return true;
  const Cell room = std::min(std::max(needed, 2 * node.room), needed + node.untried);
  const Arena::Index index = allocate<Arm>(room);
  if (index == Arena::kNone) return false;
  std::ranges::copy(arms(node), reinterpret_cast<Arm*>(arena_->at(index)));
  node.arms = index;
  node.room = room;
  return true;
}

float Preferences::weighted_values(Arena::Index children, bool& moving) const {
  float sum = 0;
  while (children != Arena::kNone) {
    const BeliefNode& child = node_at(children);
    sum += static_cast<float>(child.visits) * child.value;
    moving |= child.moving;
    if (child.siblings[0] != Arena::kNone) sum += weighted_values(child.siblings[0], moving);
    children = child.siblings[1];
  }
  return sum;
}

void Preferences::back_up(BeliefNode& node) {
  bool moving = false;
  for (Arm& arm : arms(node)) {
    const float future = weighted_values(arm.children, moving) / static_cast<float>(arm.visits);
    arm.value = arm.reward + (discount_ * future);
  }
  const float before = node.value;
  add_advantages(node, 1);
  ++node.backups;
  node.moving = moving || std::abs(node.value - before) >= settings_.tolerance;
}

void Preferences::catch_up(BeliefNode& node, Cell iteration) {
  const Cell missed = iteration - std::exchange(node.backups, iteration);
  if (missed > 0) add_advantages(node, static_cast<float>(missed));
}

void Preferences::add_advantages(BeliefNode& node, float times) {
  const std::span<Arm> tried = arms(node);
  float* const weights = weights_.data();
  float highest = node.untried > 0 ? first_preference_ : -kInfinity;
  std::size_t count = 0;
  for (Arm& arm : tried) {
    arm.preference += times * (arm.value - node.value);
    highest = std::max(highest, weights[count++] = arm.preference);
  }
  weights[count] = node.untried > 0 ? first_preference_ : highest;

  // Below this, a weight is nothing beside the highest's 1, and sums would turn denormal.
  constexpr float kFaintest = -60;
  for (std::size_t first = 0; first <= count; first += kRegisterLanes) {
    const Real<Vector> power = (load<Vector>(weights + first) - highest) * settings_.sharpness;
    store(exp_in_range(min(max(power, kFaintest), 0.0F)), weights + first);
  }
  float total = weights[count] * static_cast<float>(node.untried);
  for (std::size_t arm = 0; arm < count; ++arm) total += weights[arm];
  const float scale = 1 / total;
  for (std::size_t arm = 0; arm < count; ++arm) tried[arm].chance = weights[arm] * scale;
  node.value = highest + (std::log(total) / settings_.sharpness);
}

}  // namespace fogbench::vopp
