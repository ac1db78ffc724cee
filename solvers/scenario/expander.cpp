#include "fogbench/solvers/scenario/expander.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::scenario {
namespace {

// Actions are stepped a few at a time, so that a batch stays in the first-level cache.
std::size_t batch_lanes(const Settings& settings) {
  return std::max<std::size_t>(settings.most_particles, 512);
}

// With this many particles, a call for each action wastes less than copying them would cost.
constexpr std::size_t kFillsRegisters = 4 * kRegisterLanes;

constexpr std::size_t kManyBranches = 8;

// The stream of the root's states lies beyond those of the steps.
constexpr std::uint64_t kRootStream = std::uint64_t{1} << 40;

std::size_t units_for(std::size_t bytes) {
  return (bytes + Arena::kUnitBytes - 1) / Arena::kUnitBytes;
}

// Lays `copies` of the first `count` lanes end to end. It reads and writes whole registers.
void tile(ConstColumns from, std::size_t count, std::size_t copies, Columns to) {
  for (std::size_t index = 0; index < from.width; ++index) {
    const Cell* const source = from.column(index);
    Cell* target = to.column(index);
    for (std::size_t copy = 0; copy < copies; ++copy, target += count) {
      for (std::size_t first = 0; first < count; first += kRegisterLanes) {
        store(load<Vector>(source + first), target + first);
      }
    }
  }
}

}  // namespace

Expander::Expander(const Model& model, const Settings& settings, std::size_t extra_columns)
    : held(model.info().state_width + 1 + extra_columns, settings.most_particles + kWidestLanes),
      next(model.info(), held.view().width, batch_lanes(settings)),
      lower(model, settings.lower, batch_lanes(settings)),
      upper(model, settings.upper, batch_lanes(settings)),
      model_(&model),
      settings_(&settings),
      lanes_(batch_lanes(settings)),
      history_(model.info().history_width),
      offered_set_(model.info().actions.set_width()) {
  branches.reserve(settings.most_particles);
  offered_.reserve(model.info().actions.count);
}

void Expander::restart(Arena& arena, const Outlook& outlook) {
  arena_ = &arena;
  cursor_ = Arena::Cursor(arena);
  outlook_ = outlook;
  model_steps_ = 0;
  while (std::ssize(discounts_) <= outlook.depth_limit) {
    discounts_.push_back(static_cast<float>(std::pow(model_->info().discount, discounts_.size())));
  }
}

std::size_t Expander::take_root(const Situation& situation) {
  depth_ = 0;
  weight_ = 1;
  std::ranges::copy(situation.history, history_.begin());
  count_ = draw_root(situation.belief);
  copy_lanes(repeated(situation.visible), held.view(), count_);
  return count_;
}

std::size_t Expander::take_child(Node& parent, const Edge& edge, const Child& child, int depth) {
  depth_ = depth;
  weight_ = child.weight;
  count_ = draw_child(particles_of(parent), parent.particle_count, edge.action, child);
  std::copy_n(parent.history(), history_.size(), history_.begin());
  model_->remember(single(history_), next.visible().from(child.witness),
                   repeated({&edge.action, 1}), next.observations.view().from(child.witness), 1);
  return count_;
}

Arena::Index Expander::expand() {
  find_actions();
  const std::size_t cells = history_.size() + (held.view().width * count_);
  const Arena::Index index = cursor_.allocate(
      units_for(sizeof(Node) + (offered_.size() * sizeof(Edge)) + (cells * sizeof(Cell))));
  if (index == Arena::kNone) return Arena::kNone;
  Node& node = *new (arena_->at(index)) Node{static_cast<std::uint32_t>(offered_.size()),
                                             static_cast<std::uint32_t>(count_)};
  std::ranges::copy(history_, node.history());
  copy_lanes(held.view(), particles_of(node), count_);

  Edge* edge = node.edges().data();
  for (RowView rest = offered_; !rest.empty();) {
    const RowView actions = rest.first(std::min(rest.size(), lanes_ / count_));
    rest = rest.subspan(actions.size());
    step_all(actions);
    for (std::size_t slot = 0; slot < actions.size(); ++slot) {
      branches.clear();
      const float reward = split(actions[slot], slot * count_, count_);
      if (!build_edge(edge++, actions[slot], reward)) return Arena::kNone;
      // Many siblings can take far longer to weigh than the root's price foretold.
      if (branches.size() > kManyBranches && depth_ > 0 && Clock::now() > outlook_.deadline) {
        return Arena::kNone;
      }
    }
  }
  return index;
}

std::optional<Cell> Expander::default_action() {
  return lower.first_action(held.view().slice(0, next.state_width), count_, history_, outlook_);
}

void Expander::replay(ConstColumns parents, Cell action, std::size_t first, std::size_t count) {
  const std::size_t rest = parents.width - next.state_width;
  next.step(*model_, parents.from(first), repeated({&action, 1}), outlook_.stream, depth_ - 1,
            first, count);
  copy_lanes(parents.slice(next.state_width, rest).from(first),
             next.particles.view().slice(next.state_width, rest).from(first), count);
}

void Expander::sample(const Belief& belief, std::size_t count) {
  belief.sample(held.view().slice(0, next.state_width), count,
                {outlook_.stream.child(kRootStream)});
}

void Expander::deal_keys(std::size_t count) {
  Cell* const keys = held.view().column(next.state_width);
  std::iota(keys, keys + count, 0);
}

void Expander::find_actions() {
  model_->action_sets(settings_->offered, model_->known(held.view(), repeated(history_)),
                      single(offered_set_), 1);
  offered_.clear();
  for (std::size_t word = 0; word < offered_set_.size(); ++word) {
    for (Cell bits = offered_set_[word]; bits != 0; bits &= bits - 1) {
      offered_.push_back((32 * word) + std::countr_zero(bits));
    }
  }
}

// Steps every pair of an action and a particle in hand, and bounds the outcomes.
void Expander::step_all(std::span<const Cell> actions) {
  const std::size_t total = actions.size() * count_;
  const bool together = count_ < kFillsRegisters;
  if (together || settings_->lower.rolls_out()) {
    const std::size_t first = together ? 0 : next.state_width;
    const std::size_t width = next.state_width + 1 - first;
    tile(held.view().slice(first, width), count_, actions.size(),
         next.particles.view().slice(first, width));
    for (std::size_t slot = 0; slot < actions.size(); ++slot) {
      for (std::size_t lane = 0; lane < count_; lane += kRegisterLanes) {
        store(Word<Vector>(actions[slot]), &next.actions[(slot * count_) + lane]);
      }
    }
  }
  if (together) {
    next.step(*model_, next.particles.view(), next.action_column(), outlook_.stream, depth_, 0,
              total);
  } else {
    for (std::size_t slot = 0; slot < actions.size(); ++slot) {
      next.step(*model_, held.view(), repeated(actions.subspan(slot, 1)), outlook_.stream, depth_,
                slot * count_, count_);
    }
  }
  sign(next.sights(), next.visible(), next.terminal.data(), next.signatures.data(), total);
  model_steps_ += total + lower.evaluate(next, total, history_, depth_ + 1, outlook_) +
                  upper.evaluate(next, total, history_, depth_ + 1, outlook_);
}

bool Expander::build_edge(Edge* edge, Cell action, float reward) {
  // Nothing follows the episode's last step.
  if (depth_ + 1 == outlook_.steps_left) branches.clear();
  Arena::Index index = Arena::kNone;
  if (!branches.empty()) {
    index = cursor_.allocate(units_for(branches.size() * sizeof(Child)));
    if (index == Arena::kNone) return false;
  }
  const std::span children(reinterpret_cast<Child*>(arena_->at(index)), branches.size());
  const float scale = weight_ * discounts_[depth_ + 1];
  const bool last_level = depth_ + 1 == outlook_.depth_limit;
  Child* child = children.data();
  for (const Branch& branch : branches) {
    const float fallback = scale * branch.bounds.lower;
    const float ceiling = last_level ? fallback : std::max(fallback, scale * branch.bounds.upper);
    new (child++) Child{{{fallback, ceiling - settings_->lambda}, ceiling},
                        fallback,
                        weight_ * branch.chance,
                        branch.witness};
  }
  reward *= weight_ * discounts_[depth_];
  new (edge) Edge{sum_over(children, reward, settings_->lambda), reward, action, index,
                  static_cast<std::uint32_t>(children.size())};
  return true;
}

Columns Expander::particles_of(Node& node) const {
  return {node.history() + history_.size(), node.particle_count, held.view().width};
}

}  // namespace fogbench::scenario
