#include "fogbench/solvers/scenario/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/online/meter.hpp"

namespace fogbench::scenario {
namespace {

// Until the search finds something better than a constant lower bound, every action has the same
// one but for rounding. The most promising of them at least heads somewhere.
const Edge& best_edge(Node& node) {
  const float assured = safest_edge(node).bounds().lower;
  const float close_enough = assured - (1e-5F * std::abs(assured));
  const std::span<Edge> edges = node.edges();
  return *std::ranges::max_element(edges, {}, [&](const Edge& edge) {
    return std::pair(edge.bounds().lower >= close_enough, edge.bounds().upper);
  });
}

}  // namespace

Search::Search(const Model& model, const Settings& settings, const MakeExpander& make_expander)
    : model_(&model),
      settings_(settings),
      team_(settings.threads),
      arena_(settings.tree_bytes),
      stops_(settings.threads) {
  for (int worker = 0; worker < settings.threads; ++worker) {
    explorers_.emplace_back(settings_, arena_, make_expander(settings_));
  }
}

// Touches what the search is likely to use: a guess from the budget at first, and later a little
// more than the largest tree so far.
void Search::prepare(const Budget& budget) {
  constexpr double kBytesPerSecond = 1e9;
  if (budget != std::exchange(prepared_for_, budget)) largest_tree_ = 0;
  const double guess = budget.counted() ? 0 : budget.amount * kBytesPerSecond * settings_.threads;
  arena_.touch(largest_tree_ > 0
                   ? largest_tree_ + (largest_tree_ / 4)
                   : static_cast<std::size_t>(std::min<double>(guess, settings_.tree_bytes)));
}

Decision Search::decide(const Situation& situation, const Budget& budget, Stream stream) {
  const auto start = Clock::now();
  Outlook outlook{.stream = stream,
                  .steps_left = situation.steps_left,
                  .depth_limit = std::min(settings_.depth, situation.steps_left),
                  .rollout_end = std::min(settings_.rollout_depth, situation.steps_left)};
  root_actions_ = most_actions_at(situation);
  outlook.deadline = budget.deadline(start);
  if (!budget.counted() && root_particles_ == 0) calibrate(situation, budget, outlook);
  outlook.most_particles = affordable_particles(budget, outlook);

  Decision decision{.action = {}, .stop_reason = Meter::stop_reason(budget)};
  const Effort root = plant(situation, outlook);
  const Allowance::Price price{seconds_each_,
                               most_steps_each(model_->info().actions.count, outlook)};
  const auto work = [&](std::size_t worker, int /*member*/) {
    stops_[worker] = explorers_[worker].explore(
        root_, outlook, {budget, start, root, price, static_cast<int>(worker), settings_.threads});
  };
  const int threads = team_.run(explorers_.size(), std::cref(work));

  decision.effort = root;
  int busy = 0;
  for (std::size_t worker = 0; worker < explorers_.size(); ++worker) {
    decision.effort += explorers_[worker].effort();
    decision.stop_reason = stops_[worker].value_or(decision.stop_reason);
    busy += static_cast<int>(explorers_[worker].effort().simulations > 0);
  }
  decision.threads_used = std::clamp(busy, 1, threads);
  conclude(decision);
  return decision;
}

// A policy may offer so few of the actions that pricing them all would starve the root.
std::int64_t Search::most_actions_at(const Situation& situation) const {
  const Space& actions = model_->info().actions;
  if (settings_.offered == kLegalPolicy) return actions.count;
  Row offered(actions.set_width());
  model_->action_sets(settings_.offered, {repeated(situation.visible), repeated(situation.history)},
                      single(offered), 1);
  return std::ranges::fold_left(offered, 0,
                                [](int sum, Cell bits) { return sum + std::popcount(bits); });
}

double Search::most_steps_each(std::int64_t actions, const Outlook& outlook) const {
  return static_cast<double>(actions) * (settings_.lower.rolls_out() ? outlook.rollout_end : 1);
}

// All that were asked for, unless the root alone would then take over half of the budget.
std::size_t Search::affordable_particles(const Budget& budget, const Outlook& outlook) const {
  if (budget.kind == Budget::Kind::kSimulations) return settings_.most_particles;
  // Weighing siblings takes time that may grow with the square of the particles. Where time is
  // linear in them, the same rule reaches the limit within a few decisions.
  const double affordable =
      budget.counted()
          ? budget.amount / 2 / most_steps_each(root_actions_, outlook)
          : std::sqrt(static_cast<double>(root_particles_) * budget.amount / 2 / seconds_each_);
  return static_cast<std::size_t>(std::clamp<double>(affordable, 1, settings_.most_particles));
}

// The first decision under a time budget learns the price of a root from a few small ones.
void Search::calibrate(const Situation& situation, const Budget& budget, Outlook outlook) {
  constexpr std::size_t kGrowth = 4;
  for (std::size_t size = std::min(kGrowth, settings_.most_particles);; size *= kGrowth) {
    outlook.most_particles = size;
    plant(situation, outlook);
    const std::size_t affordable = affordable_particles(budget, outlook);
    if (affordable == settings_.most_particles || affordable <= kGrowth * size) return;
  }
}

// Starts a new tree. The root is expanded whatever its bounds, so that there is always an action.
Effort Search::plant(const Situation& situation, const Outlook& outlook) {
  const auto start = Clock::now();
  arena_.clear();
  Explorer& explorer = explorers_.front();
  Expander& expander = explorer.expander();
  expander.restart(arena_, outlook);
  const std::size_t particles = expander.take_root(situation);
  root_ = {{{-kHighest, kHighest}, kHighest}, -kHighest, 1, 0, expander.expand()};
  if (root_.node == Arena::kNone) {
    throw UsageError(fmt::format("the root alone does not fit in a `memory` of {} megabytes",
                                 settings_.tree_bytes >> 20));
  }
  Node& node = node_at(arena_, root_.node);

  // The default policy is worth what its first action is, without the charge for a node.
  default_action_ = expander.default_action();
  for (const Edge& edge : node.edges()) {
    if (edge.action == default_action_) root_.fallback = edge.bounds().lower + settings_.lambda;
  }
  root_.tighten({root_.fallback, kHighest}, kHighest);
  explorer.back_up(root_, node);

  const double seconds = seconds_since(start) / static_cast<double>(particles);
  seconds_each_ = latest_seconds_ > 0 ? std::min(seconds, latest_seconds_) : seconds;
  latest_seconds_ = seconds;
  root_particles_ = particles;
  return {.simulations = 1, .model_steps = expander.model_steps(), .nodes = 1};
}

void Search::conclude(Decision& decision) {
  Node& node = node_at(arena_, root_.node);
  decision.root.reserve(node.edge_count);
  for (const Edge& edge : node.edges()) {
    decision.root.push_back({edge.action, edge.visits(), edge.bounds().lower});
  }
  const Edge& best = best_edge(node);
  decision.action = {root_.fallback > safest_edge(node).bounds().lower ? *default_action_
                                                                       : best.action};
  decision.effort.full_arenas = std::min<std::uint64_t>(decision.effort.full_arenas, 1);
  decision.effort.tree_bytes = arena_.used_bytes();
  largest_tree_ = std::max(largest_tree_, arena_.used_bytes());
}

}  // namespace fogbench::scenario
