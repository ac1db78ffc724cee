#include "fogbench/solvers/online/tree_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/online/meter.hpp"

namespace fogbench {
namespace {

// A worker with its share of the budget.
class alignas(64) Searcher {
 public:
  Searcher(const Model& model, const SearchSettings& settings, Tree& tree, const MakeWorker& make)
      : leaves_(model, settings.leaves, settings.batch * settings.particles),
        worker_(make(tree, leaves_)),
        settings_(&settings) {}

  void restart(const Situation& situation, const Budget& budget, Clock::time_point start,
               Stream stream, int index) {
    const int depth = std::min(settings_->depth, situation.steps_left);
    const std::uint64_t copies = leaves_.estimates_per_leaf();
    const bool shares_tree = settings_->sharing() != Sharing::kPrivate && settings_->workers > 1;
    const std::uint64_t steps =
        copies * settings_->steps_each.value_or(depth) * settings_->particles;
    meter_.restart(budget, start, {settings_->batch, copies, steps, shares_tree}, index,
                   settings_->workers);
    worker_->restart(situation, depth, stream.child(index));
    most_simulations_ = Budget::kMaxSimulations / settings_->workers;
    waves_ = 0;
    next_merge_ = 0;
  }

  // Finishes the wave in flight, if any, and starts the next. Returns false when the budget is
  // spent and all returns are in the tree.
  bool advance() {
    worker_->back_up();
    const Effort spent = worker_->effort();
    const std::size_t width = meter_.next_width(spent);
    const bool stops = width == 0 || (waves_ > 0 && spent.simulations > most_simulations_);
    if (stops || waves_ >= next_merge_) {
      worker_->merge();
      next_merge_ = waves_ + merge_period();
    }
    if (stops) return false;
    worker_->descend(width);
    ++waves_;
    return true;
  }

  [[nodiscard]] Effort effort() const { return worker_->effort(); }
  [[nodiscard]] int threads_used() { return waves_ > 0 ? leaves_.take_threads_used() : 0; }

 private:
  // Merging moves cache lines between cores. It can wait as long as what is unmerged stays a small
  // share of what the tree knows.
  [[nodiscard]] std::uint64_t merge_period() const {
    constexpr std::uint64_t kLongest = 8;
    return settings_->sharing() == Sharing::kLockFree
               ? std::clamp<std::uint64_t>(waves_ / 32, 1, kLongest)
               : 1;
  }

  LeafEstimator leaves_;
  std::unique_ptr<WaveWorker> worker_;
  const SearchSettings* settings_;
  Meter meter_;
  std::uint64_t most_simulations_ = 0;
  std::uint64_t waves_ = 0;
  std::uint64_t next_merge_ = 0;
};

class TreeSearch final : public PacedSearch {
 public:
  TreeSearch(const Model& model, const SearchSettings& settings, const MakeWorker& make_worker)
      : model_(&model),
        settings_(settings),
        team_(settings.threads),
        legal_(model.info().actions.set_width()),
        favoured_(legal_.size()) {
    if (settings.parallel == Parallel::kLeaf) settings_.leaves.team = &team_;
    const std::size_t actions =
        discrete() ? model.info().actions.count : settings.action_openings.size();
    const int trees = settings.parallel == Parallel::kRoot ? settings.workers : 1;
    const std::size_t least = (std::size_t{1} << 15) +
                              (2 * Node::units_for(actions) * Arena::kUnitBytes) +
                              (2 * settings.note_cells * sizeof(Cell));
    if (settings.tree_bytes < least * trees) {
      throw UsageError(fmt::format("this search needs `memory` of at least {} megabytes",
                                   ((least * trees) >> 20) + 1));
    }
    for (int tree = 0; tree < trees; ++tree) {
      trees_.emplace_back(settings.tree_bytes / trees, actions, settings.patience,
                          settings.action_openings, settings.note_cells);
    }
    for (int worker = 0; worker < settings.workers; ++worker) {
      searchers_.emplace_back(model, settings_, trees_[worker % trees], make_worker);
    }
  }

  // Touches what the search is likely to use: a guess from the budget at first, and later a little
  // more than the largest tree so far.
  void prepare(const Budget& budget) override {
    if (budget != prepared_for_) largest_tree_ = 0;
    prepared_for_ = budget;
    const std::size_t bytes =
        largest_tree_ > 0 ? largest_tree_ + (largest_tree_ / 4) : guess(budget);
    if (bytes <= touched_) return;
    touched_ = bytes;
    team_.run(trees_.size(),
              [&](std::size_t tree, int /*member*/) { trees_[tree].arena().touch(bytes); });
  }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    if (interleaved()) {
      begin(situation, budget, stream);
      while (advance()) {
      }
      return finish();
    }
    const auto start = Clock::now();
    plant(situation, budget, stream);
    return conclude(team_.run(searchers_.size(), [&](std::size_t index, int /*member*/) {
      searchers_[index].restart(situation, budget, start, stream, static_cast<int>(index));
      while (searchers_[index].advance()) {
      }
    }));
  }

  void begin(const Situation& situation, const Budget& budget, Stream stream) override {
    const auto start = Clock::now();
    plant(situation, budget, stream);
    int index = 0;
    for (Searcher& searcher : searchers_)
      searcher.restart(situation, budget, start, stream, index++);
  }

  bool advance() override {
    bool going = false;
    for (Searcher& searcher : searchers_) going = searcher.advance() || going;
    return going;
  }

  Decision finish() override { return conclude(1); }

  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return budget.counted() && (settings_.sharing() == Sharing::kPrivate || settings_.threads == 1);
  }

 private:
  [[nodiscard]] bool discrete() const { return model_->info().actions.discrete(); }

  void plant(const Situation& situation, const Budget& budget, Stream stream) {
    known_ = {repeated(situation.visible), repeated(situation.history)};
    budget_ = budget;
    if (discrete()) {
      model_->action_sets(kLegalPolicy, known_, single(legal_), 1);
      model_->action_sets(settings_.leaves.policy, known_, single(favoured_), 1);
    }
    for (Tree& tree : trees_) {
      tree.restart({repeated(legal_), repeated(favoured_)}, stream.child(kMaxThreads));
    }
  }

  // The continuous action that the root knows by this number.
  [[nodiscard]] Row drawn_action(Cell number) const {
    const Tree& tree = trees_.front();
    Row action(model_->info().actions.width);
    model_->act(kLegalPolicy, known_, single(action), 1,
                {tree.action_stream(), tree.action_key(tree.root(), number)});
    return action;
  }

  [[nodiscard]] bool interleaved() const { return settings_.workers > settings_.threads; }

  // The bytes of one tree.
  [[nodiscard]] std::size_t guess(const Budget& budget) const {
    constexpr double kSimulationsPerSecond = 6e6;
    constexpr double kStepsPerSimulation = 30;
    constexpr double kBytesPerSimulation = 100;
    double simulations = budget.amount;
    if (!budget.counted()) simulations *= kSimulationsPerSecond * settings_.threads;
    if (budget.kind == Budget::Kind::kSteps) simulations /= kStepsPerSimulation;
    return static_cast<std::size_t>(simulations * kBytesPerSimulation) / trees_.size();
  }

  Decision conclude(int threads) {
    Decision decision{.action = {}, .stop_reason = Meter::stop_reason(budget_)};
    int busy = 0;
    for (Searcher& searcher : searchers_) {
      decision.effort += searcher.effort();
      busy += searcher.threads_used();
    }
    decision.threads_used = settings_.parallel == Parallel::kLeaf ? busy : std::min(threads, busy);
    decision.effort.full_arenas = std::min<std::uint64_t>(decision.effort.full_arenas, 1);
    if (decision.effort.simulations > Budget::kMaxSimulations) {
      decision.stop_reason = StopReason::kSimulations;
    }

    decision.root.resize(trees_.front().actions());
    for (Tree& tree : trees_) {
      tree.pool_root(decision.root);
      decision.effort.tree_bytes += tree.arena().used_bytes();
      largest_tree_ = std::max(largest_tree_, tree.arena().used_bytes());
    }
    std::erase_if(decision.root, [](const ActionValue& action) { return action.visits == 0; });
    decision.action.assign(1, best_action(decision.root));
    if (!discrete()) decision.action = drawn_action(decision.action.front());
    return decision;
  }

  // The greatest mean, among actions with enough visits that it is not one lucky return.
  static Cell best_action(const std::vector<ActionValue>& root) {
    const std::uint64_t most = std::ranges::max(root, {}, &ActionValue::visits).visits;
    constexpr int kShare = 8;
    const auto merit = [&](const ActionValue& action) {
      return std::pair(action.visits * kShare >= most, action.value);
    };
    return std::ranges::max(root, {}, merit).action;
  }

  const Model* model_;
  SearchSettings settings_;
  Team team_;
  std::deque<Tree> trees_;
  std::deque<Searcher> searchers_;
  Row legal_;
  Row favoured_;
  Known known_;  // Of the present decision, as is its budget.
  Budget budget_;
  Budget prepared_for_;
  std::size_t largest_tree_ = 0;
  std::size_t touched_ = 0;
};

}  // namespace

std::unique_ptr<PacedSearch> make_tree_search(const Model& model, const SearchSettings& settings,
                                              const MakeWorker& make_worker) {
  return std::make_unique<TreeSearch>(model, settings, make_worker);
}

}  // namespace fogbench
