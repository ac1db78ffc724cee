// VOPP (Hoerger, Sudrajat and Kurniawati, 2026). Large batches of simulations go down a tree
// together, each drawing its actions from a soft maximum of preferences. After each batch, every
// preference grows by its action's advantage, and the next batch may go deeper.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fogbench/solvers/online/meter.hpp"
#include "fogbench/solvers/vopp/iteration.hpp"

namespace fogbench::vopp {
namespace {

// An automatic batch stops growing here, where it outgrows the caches. More iterations then fit.
constexpr std::size_t kWidestAutomatic = std::size_t{1} << 16;

class Vopp final : public Solver {
 public:
  Vopp(const Model& model, const Settings& settings)
      : model_(&model),
        settings_(settings),
        iterations_(model, settings_),
        legal_(model.info().actions.set_width()) {}

  void prepare(const Budget& budget) override {
    if (budget != std::exchange(prepared_for_, budget)) largest_tree_ = 0;
    const double spare = budget.counted() ? 2 : 4;
    const double usual = spare * std::max(budget.amount / cost_from(0, budget, settings_.depth),
                                          least_batch(model_->info().actions.count));
    // A counted budget must give the same batches, whatever came before it.
    const std::size_t lanes = settings_.batch.value_or(
        budget.kind == Budget::Kind::kSteps ? std::min<double>(budget.amount, kWidestAutomatic)
                                            : std::min<double>(usual, kWidestAutomatic));
    constexpr std::size_t kBytesPerSimulation = 100;
    const std::size_t guess = lanes * settings_.iterations * kBytesPerSimulation / 4;
    iterations_.reserve(lanes, largest_tree_ > 0 ? largest_tree_ + (largest_tree_ / 4) : guess);
  }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    const auto start = Clock::now();
    const int depth = std::min(settings_.depth, situation.steps_left);
    Decision decision{.action = {}, .stop_reason = Meter::stop_reason(budget)};
    iterations_.restart(situation, stream);
    std::size_t lanes = 0;
    for (int iteration = 0;; ++iteration) {
      const double before = seconds_since(start);
      lanes = next_batch(iteration, budget, left_of(budget, before), depth, lanes);
      if (lanes == 0) break;
      // The first iteration always ends, as the decision needs an action.
      const auto deadline = iteration == 0 ? Clock::time_point::max() : budget.deadline(start);
      const bool ended =
          iterations_.run(lanes, settings_.levels(iteration, depth), depth, deadline);
      const double steps = static_cast<double>(lanes) * steps_in(iteration, depth);
      note_price(iteration, (seconds_since(start) - before) / steps, ended);
      if (iterations_.effort().full_arenas > 0) decision.stop_reason = StopReason::kMemory;
      if (!ended) break;
    }
    conclude(situation, stream, decision);
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override { return budget.counted(); }

 private:
  // An action that the first batch misses may never be tried, as the others' preferences soar.
  static double least_batch(std::size_t actions) { return 2 * static_cast<double>(actions); }

  [[nodiscard]] double steps_in(int iteration, int depth) const {
    return settings_.leaves.bound ? settings_.levels(iteration, depth) : depth;
  }

  // An iteration that opens a new level is far dearer than the one before it, so each is priced by
  // its own kind in earlier decisions. A price rises at once and falls slowly.
  void note_price(int iteration, double seconds_per_step, bool ended) {
    if (std::ssize(prices_) == iteration) prices_.push_back(seconds_per_step);
    constexpr double kAbandoned = 1.25;
    const double seen = seconds_per_step * (ended ? 1 : kAbandoned);
    prices_[iteration] = std::max(seen, std::midpoint(seen, prices_[iteration]));
  }

  [[nodiscard]] double price_of(int iteration) const {
    constexpr double kGuess = 50e-9;
    return prices_.empty() ? kGuess : prices_[std::min<std::size_t>(iteration, prices_.size() - 1)];
  }

  // Of one simulation, in the budget's unit.
  [[nodiscard]] double cost_of(int iteration, const Budget& budget, int depth) const {
    if (budget.kind == Budget::Kind::kSimulations) return 1;
    return steps_in(iteration, depth) * (budget.counted() ? 1 : price_of(iteration));
  }

  // Of one simulation in this iteration and in each later one that is planned.
  [[nodiscard]] double cost_from(int iteration, const Budget& budget, int depth) const {
    double cost = cost_of(iteration, budget, depth);
    while (++iteration < settings_.iterations) cost += cost_of(iteration, budget, depth);
    return cost;
  }

  [[nodiscard]] double left_of(const Budget& budget, double seconds) const {
    const Effort& spent = iterations_.effort();
    // An iteration that misses the deadline is wasted.
    constexpr double kMargin = 0.9;
    if (!budget.counted()) return (budget.amount - seconds) * kMargin;
    const bool steps = budget.kind == Budget::Kind::kSteps;
    return budget.amount - static_cast<double>(steps ? spent.model_steps : spent.simulations);
  }

  // 0 if the search must stop.
  [[nodiscard]] std::size_t next_batch(int iteration, const Budget& budget, double left, int depth,
                                       std::size_t last_batch) const {
    const double most = std::min<double>(
        {left / cost_of(iteration, budget, depth), static_cast<double>(iterations_.widest()),
         static_cast<double>(Budget::kMaxSimulations - iterations_.effort().simulations)});
    const double wanted = settings_.batch ? static_cast<double>(*settings_.batch)
                                          : std::max(left / cost_from(iteration, budget, depth),
                                                     least_batch(iterations_.root_actions()));
    const double lanes = std::floor(std::min(wanted, most));
    if (iteration == 0) return static_cast<std::size_t>(std::max(lanes, 1.0));
    // A few simulations would replace well-known leaves with noise from a level further down.
    const bool thin =
        budget.kind != Budget::Kind::kSimulations && 4 * lanes < static_cast<double>(last_batch);
    return thin ? 0 : static_cast<std::size_t>(lanes);
  }

  void conclude(const Situation& situation, Stream stream, Decision& decision) {
    const Known known{repeated(situation.visible), repeated(situation.history)};
    model_->action_sets(kLegalPolicy, known, single(legal_), 1);
    const Arm* best = nullptr;
    for (const Arm& arm : iterations_.root_arms()) {
      if (((legal_[arm.action / 32] >> (arm.action % 32)) & 1U) == 0 || arm.chance == 0) continue;
      decision.root.push_back({arm.action, arm.visits, arm.value});
      if (best == nullptr || arm.preference > best->preference) best = &arm;
    }
    std::ranges::sort(decision.root, {}, &ActionValue::action);
    decision.action = {best != nullptr ? best->action : 0};
    if (best == nullptr) model_->act(kLegalPolicy, known, single(decision.action), 1, {stream});
    decision.effort = iterations_.effort();
    decision.threads_used = iterations_.threads_used();
    largest_tree_ = std::max<std::size_t>(largest_tree_, decision.effort.tree_bytes);
  }

  const Model* model_;
  Settings settings_;
  Iterations iterations_;
  Row legal_;
  std::vector<double> prices_;  // Seconds a step, by iteration.
  Budget prepared_for_;
  std::size_t largest_tree_ = 0;
};

const Registered<SolverEntry> kVopp({
    .about = {.name = "vopp",
              .summary = "Batched search that draws actions by preference, for many actions",
              .options = Settings::options(),
              .examples = {"batch=16,tolerance=0"}},
    .needs = {.discrete_actions = true, .discrete_observations = true, .one_objective = true},
    .make =
        [](const Model& model, Options& options, int threads) {
          return std::make_unique<Vopp>(model, Settings::from(options, model, threads));
        },
});

}  // namespace
}  // namespace fogbench::vopp
