#include "fogbench/solvers/scenario/explorer.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace fogbench::scenario {
namespace {

constexpr float kLowest = std::numeric_limits<float>::lowest();
constexpr float kClosedGap = 1e-5F;
// How much of its gap an estimate is expected to lose to the first trial through it.
constexpr float kCrowd = 0.3F;

}  // namespace

Edge& safest_edge(Node& node) {
  const std::span<Edge> edges = node.edges();
  return *std::ranges::max_element(edges, {}, [](const Edge& edge) { return edge.bounds().lower; });
}

Explorer::Explorer(const Settings& settings, Arena& arena, std::unique_ptr<Expander> expander)
    : settings_(&settings), arena_(&arena), expander_(std::move(expander)) {}

std::optional<StopReason> Explorer::explore(Child& root, const Outlook& outlook,
                                            const Allowance& allowance) {
  expander_->restart(*arena_, outlook);
  allowance_ = allowance;
  effort_ = {};
  path_.reserve(outlook.depth_limit);
  while (!settled(root)) {
    if (!allowance_.affords(1, effort_) || !run_trial(root)) {
      return effort_.full_arenas > 0 ? std::optional(StopReason::kMemory) : std::nullopt;
    }
  }
  return StopReason::kConverged;
}

bool Explorer::settled(Child& root) const {
  if (!(root.bounds().gap() > kClosedGap)) return true;
  if (!settings_->stops_when_decided) return false;
  Node& node = node_at(*arena_, root.node);
  const Edge& safest = safest_edge(node);
  const float assured = safest.bounds().lower;
  return assured >= root.fallback && std::ranges::all_of(node.edges(), [&](const Edge& rival) {
           return &rival == &safest || rival.bounds().upper < assured;
         });
}

// Returns false if the search must stop.
bool Explorer::run_trial(Child& root) {
  path_.clear();
  const Ending ending = descend(root);
  if (ending != Ending::kBackedUp) back_up_path();
  for (const Step& step : path_) {
    step.taken->leave();
    if (step.child != nullptr) step.child->leave();
  }
  return ending != Ending::kSpent;
}

// The tolerance ends a trial only after it has expanded a leaf. So every trial expands or closes
// something, and neither rounding nor another thread can stall the search.
Explorer::Ending Explorer::descend(Child& root) {
  float tolerance = settings_->xi * root.bounds().gap();
  // What could still be gained here, less the charge for the nodes that lead to the gain.
  float worth = kHighest;
  bool grown = false;
  for (Child* belief = &root; belief != nullptr; belief = path_.back().child) {
    worth = std::min(worth, belief->ceiling() - belief->fallback) - settings_->lambda;
    if (settings_->lambda > 0 && worth <= 0) {
      effort_.failed_swaps += belief->tighten({kLowest, kLowest}, belief->fallback);
      break;
    }
    const Arena::Index index = std::atomic_ref(belief->node).load(std::memory_order_acquire);
    const bool leaf = index == Arena::kNone;
    Node* const node = leaf ? expand(*belief) : &node_at(*arena_, index);
    if (node == nullptr) return Ending::kSpent;
    const bool backs_up = leaf && settings_->backs_up_at_once;
    if (leaf) back_up(*belief, *node);
    if (backs_up) {
      if (!back_up_path()) return Ending::kBackedUp;
      tolerance = settings_->xi * root.bounds().gap();
    }
    grown = grown || leaf;

    Step step = choose_action(*belief, *node);
    if (step.taken == nullptr) {
      back_up(*belief, *node);
      break;
    }
    step.child = choose_child(*step.taken, tolerance);
    if (step.child != nullptr) {
      if (grown && step.child->bounds().gap() <= step.child->weight * tolerance) {
        return backs_up ? Ending::kBackedUp : Ending::kDone;
      }
      step.child->enter();
    }
    step.taken->enter();
    path_.push_back(step);
  }
  return Ending::kDone;
}

// Null if the budget or the arena is spent.
Node* Explorer::expand(Child& leaf) {
  const Step& above = path_.back();
  const std::size_t particles =
      expander_->take_child(*above.node, *above.taken, leaf, static_cast<int>(path_.size()));
  if (!allowance_.affords(particles, effort_)) return nullptr;
  const Arena::Index built = expander_->expand();
  effort_.model_steps = expander_->model_steps();
  if (built == Arena::kNone) {
    effort_.full_arenas = expander_->arena_is_full() ? 1 : 0;
    return nullptr;
  }
  ++effort_.simulations;
  Arena::Index earlier = Arena::kNone;
  const bool first =
      std::atomic_ref(leaf.node).compare_exchange_strong(earlier, built, std::memory_order_acq_rel);
  ++(first ? effort_.nodes : effort_.wasted_nodes);
  return &node_at(*arena_, first ? built : earlier);
}

// Takes no action if none could improve on the belief's lower bound.
Explorer::Step Explorer::choose_action(Child& belief, Node& node) {
  Step step{&belief, &node};
  const float assured = belief.bounds().lower;
  float best_promise = kLowest;
  float best_upper = kLowest;
  for (Edge& edge : node.edges()) {
    const Interval bounds = edge.bounds();
    if (bounds.upper > best_upper) step.favourite = &edge;
    best_upper = std::max(best_upper, bounds.upper);
    const float promise = bounds.upper - (kCrowd * edge.crowding() * bounds.gap());
    if (promise > best_promise && bounds.upper > std::max(assured, bounds.lower)) {
      best_promise = promise;
      step.taken = &edge;
    }
  }
  return step;
}

// Null if every child is closed.
Child* Explorer::choose_child(const Edge& edge, float tolerance) const {
  Child* best = nullptr;
  float best_excess = kLowest;
  for (Child& child : children_of(*arena_, edge)) {
    const float gap = child.bounds().gap();
    const float excess = (gap * (1 - kCrowd * child.crowding())) - (child.weight * tolerance);
    if (gap > 0 && excess > best_excess) {
      best_excess = excess;
      best = &child;
    }
  }
  return best;
}

Edge* Explorer::back_up(Child& belief, Node& node) {
  Edge* favourite = nullptr;
  Interval best{kLowest, kLowest};
  float ceiling = kLowest;
  for (Edge& edge : node.edges()) {
    const Interval bounds = edge.bounds();
    if (bounds.upper > best.upper) favourite = &edge;
    best = {std::max(best.lower, bounds.lower), std::max(best.upper, bounds.upper)};
    ceiling = std::max(ceiling, edge.ceiling());
  }
  effort_.failed_swaps += belief.tighten(best, ceiling);
  return favourite;
}

// Returns whether every belief on the path has kept its most promising action.
bool Explorer::back_up_path() {
  bool kept = true;
  for (const Step& step : std::views::reverse(path_)) {
    Edge& edge = *step.taken;
    const Estimate sum = sum_over(children_of(*arena_, edge), edge.reward, settings_->lambda);
    effort_.failed_swaps += edge.tighten(sum.bounds(), sum.ceiling());
    kept = back_up(*step.belief, *step.node) == step.favourite && kept;
  }
  return kept;
}

}  // namespace fogbench::scenario
