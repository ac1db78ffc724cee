#pragma once

// What POMCPOW and PFT-DPW share: a tree in which an action leads to a limited number of branches.
//
// A branch is an arena record whose first cell links its node, which is built only when a
// simulation passes through; the rest is the planner's. An action's first child link names its fan:
// a count, then that many branches. A fan never changes. A wider copy replaces it by
// compare-and-swap, so reading one is wait-free and widening one is lock-free.

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "fogbench/solvers/online/widening/proposals.hpp"
#include "fogbench/solvers/online/widening/settings.hpp"

namespace fogbench {

inline std::size_t units_for_cells(std::size_t cells) {
  return (cells + Arena::kUnitCells - 1) / Arena::kUnitCells;
}

// Uniform on 0 to count - 1.
inline Cell index_below(std::size_t count, Stream stream) {
  return static_cast<Cell>(((stream.bits() >> 32) * count) >> 32);
}

inline void write_lane(const Cell* row, const Columns& to, std::size_t lane) {
  for (std::size_t index = 0; index < to.width; ++index) to.column(index)[lane] = row[index];
}

inline void read_lane(const ConstColumns& from, std::size_t lane, Cell* row) {
  for (std::size_t index = 0; index < from.width; ++index) row[index] = from.at(index, lane);
}

// Points a link at `made` if it still holds `seen`. If it does not, `seen` becomes what it holds.
template <Sharing S>
bool relink(Arena::Index& link, Arena::Index& seen, Arena::Index made) {
  if constexpr (S == Sharing::kPrivate) {
    link = made;
    return true;
  } else {
    return std::atomic_ref(link).compare_exchange_strong(seen, made, std::memory_order_acq_rel,
                                                         std::memory_order_acquire);
  }
}

template <Sharing S>
class WideningWorker : public WaveWorker {
 public:
  WideningWorker(const Model& model, const WideningSettings& settings, Tree& tree,
                 LeafEstimator& leaves)
      : model_(&model),
        tree_(&tree),
        climber_(tree, settings.climb),
        estimator_(&leaves),
        choices_(settings.batch),
        returns_(settings.batch),
        policy_(settings.leaves.policy),
        openings_(settings.branch_openings),
        legal_(model.info().actions.set_width()),
        favoured_(legal_.size()),
        keys_(settings.batch),
        proposals_(model, settings.proposals) {}

  void restart(const Situation& situation, int depth, Stream stream) override {
    situation_ = &situation;
    depth_ = depth;
    stream_ = stream;
    spent_ = {};
    cursor_ = Arena::Cursor(tree_->arena());
    climber_.restart();
  }

  // The path lists each simulation's steps from the top, so backwards they come from the bottom.
  void back_up() override {
    for (; !path_.empty(); path_.pop_back()) {
      const Step& step = path_.back();
      float& value = returns_[step.simulation];
      value = step.reward + (step.carry * value);
      climber_.record(step.choice, value);
    }
  }

  void merge() final { climber_.merge(); }

  [[nodiscard]] Effort effort() const final {
    Effort effort = climber_.effort();
    effort += spent_;
    effort.full_arenas = cursor_.ran_out() ? 1 : 0;
    return effort;
  }

 protected:
  using Fan = std::span<const Arena::Index>;

  // Counts a wave as started, and gives its stream.
  Stream start_wave(std::size_t width) {
    const Stream wave = stream_.child(spent_.simulations);
    spent_.simulations += width * estimator_->estimates_per_leaf();
    std::fill_n(returns_.begin(), width, 0.0F);
    return wave;
  }

  // The same in every wave of a decision. No wave has this number.
  [[nodiscard]] Stream lasting_stream() const { return stream_.child(~std::uint64_t{0}); }

  // `survival` is the chance that the episode goes on after this step.
  void note_step(const Choice& choice, Cell simulation, float reward, float survival = 1) {
    path_.push_back(
        {choice, simulation, reward, survival * static_cast<float>(model_->info().discount)});
  }

  void write_actions(std::span<const Choice> choices, const Known& known, Columns actions) {
    const bool discrete = model_->info().actions.discrete();
    for (std::size_t lane = 0; lane < choices.size(); ++lane) {
      const Choice& choice = choices[lane];
      if (discrete) {
        actions.at(0, lane) = choice.action();
      } else {
        keys_[lane] = tree_->action_key(choice.node, choice.action());
        if (proposals_.in_use() && choice.action() == 0) keys_[lane] += *tree_->notes(choice.node);
      }
    }
    if (discrete) return;
    model_->act(kLegalPolicy, known, actions, choices.size(),
                {.stream = tree_->action_stream(), .keys = keys_.data()});
  }

  [[nodiscard]] Cell* at(Arena::Index record) const { return tree_->arena().at(record); }

  // A branch of this many cells that no other thread can reach yet; kNone if the arena is full.
  Arena::Index make_branch(std::size_t cells) {
    const Arena::Index branch = cursor_.allocate(units_for_cells(cells));
    if (branch != Arena::kNone) *at(branch) = Arena::kNone;
    return branch;
  }

  [[nodiscard]] Fan fan_of(const Choice& choice) const {
    return fan_at(read<S>(fan_link(choice), std::memory_order_acquire));
  }

  // Whether the action may gain a branch. In a full arena, it makes do with those it has.
  [[nodiscard]] bool has_room(const Choice& choice, std::size_t branches) const {
    if (branches >= openings_.size() || cursor_.ran_out()) return branches == 0;
    const Cell visits = read<S>(tree_->node(choice.node).started()[choice.action()]);
    return static_cast<float>(visits) >= openings_[branches];
  }

  // Publishes a finished branch, unless the action has no room left for it.
  bool widen(const Choice& choice, Arena::Index branch) {
    Arena::Index seen = read<S>(fan_link(choice), std::memory_order_acquire);
    for (Fan fan = fan_at(seen); has_room(choice, fan.size()); fan = fan_at(seen)) {
      const Arena::Index wider = cursor_.allocate(units_for_cells(fan.size() + 2));
      if (wider == Arena::kNone) break;
      *at(wider) = static_cast<Cell>(fan.size() + 1);
      *std::ranges::copy(fan, at(wider) + 1).out = branch;
      if (relink<S>(fan_link(choice), seen, wider)) return true;
      ++spent_.failed_swaps;
      cursor_.undo(wider);
    }
    return false;
  }

  // A branch's node, built if need be from `count` of its states; kNone if the arena is full.
  NodeIndex node_of(Arena::Index branch, ConstColumns states, std::size_t count,
                    ConstColumns history) {
    NodeIndex seen = read<S>(*at(branch), std::memory_order_acquire);
    if (seen != Arena::kNone) return seen;
    if (model_->info().actions.discrete()) {
      const Known known = model_->known(states, history);
      model_->action_sets(kLegalPolicy, known, single(legal_), 1);
      model_->action_sets(policy_, known, single(favoured_), 1);
    }
    const NodeIndex made = tree_->build(cursor_, 0, {repeated(legal_), repeated(favoured_)});
    if (made == Arena::kNone) return made;
    if (proposals_.in_use()) {
      *tree_->notes(made) =
          proposals_.best_offset(tree_->action_stream(), tree_->action_key(made, 0), states, count,
                                 history, spent_.model_steps);
    }
    if (relink<S>(*at(branch), seen, made)) {
      ++spent_.nodes;
      return made;
    }
    ++spent_.wasted_nodes;
    cursor_.undo(made);
    return seen;
  }

  // NOLINTBEGIN(readability-identifier-naming): protected members are named as private ones.
  const Model* model_;
  Tree* tree_;
  Climber<S> climber_;
  LeafEstimator* estimator_;
  Arena::Cursor cursor_;
  const Situation* situation_ = nullptr;
  int depth_ = 0;
  Effort spent_;
  std::vector<Choice> choices_;  // By lane, at the current level.
  std::vector<float> returns_;   // By simulation: the value of its leaf.
                                 // NOLINTEND(readability-identifier-naming)

 private:
  struct Step {
    Choice choice;
    Cell simulation = 0;
    float reward = 0;
    float carry = 0;  // What the return from the next step on is multiplied by.
  };

  [[nodiscard]] Arena::Index& fan_link(const Choice& choice) const {
    return tree_->node(choice.node).first_child(choice.action(), 0);
  }
  [[nodiscard]] Fan fan_at(Arena::Index fan) const {
    return fan == Arena::kNone ? Fan() : Fan(at(fan) + 1, *at(fan));
  }

  PolicyId policy_;
  std::vector<float> openings_;
  Stream stream_{0};
  std::vector<Step> path_;
  Row legal_;
  Row favoured_;
  Row keys_;
  Proposals proposals_;  // A node's note is the offset of its first action's key.
};

}  // namespace fogbench
