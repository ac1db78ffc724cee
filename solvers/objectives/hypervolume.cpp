// Hypervolume search: tree search that backs up fronts, and explores the action whose front has the
// greatest hypervolume (after Wang and Sebag, 2012). It reaches trade-offs that no weights select.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <limits>

#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/objectives/findings.hpp"
#include "fogbench/solvers/objectives/front_tree.hpp"
#include "fogbench/solvers/online/history_worker.hpp"

namespace fogbench::objectives {
namespace {

class FrontWorker final : public HistoryWorker<Sharing::kPrivate> {
 public:
  FrontWorker(const Model& unweighted, const SearchSettings& settings, Tree& tree,
              LeafEstimator& leaves, FrontTree& fronts)
      : HistoryWorker(unweighted, settings, tree, leaves),
        fronts_(&fronts),
        below_(settings.batch) {}

  void restart(const Situation& situation, int depth, Stream stream) override {
    HistoryWorker::restart(situation, depth, stream);
    fronts_->restart();
  }

  void back_up() override {
    const std::size_t objectives = info().objectives;
    const auto discount = static_cast<float>(info().discount);
    below_.assign(below_.size(), false);
    retrace([&](const Choice& choice, const float* rewards, float* values, Cell simulation) {
      for (std::size_t part = 0; part < objectives; ++part) {
        values[part] = rewards[part] + (discount * values[part]);
      }
      fronts_->record(choice, value_of<float>({rewards, objectives}),
                      value_of<float>({values, objectives}), below_[simulation]);
      below_[simulation] = true;
    });
  }

 private:
  FrontTree* fronts_;
  std::vector<bool> below_;  // By simulation: whether a deeper step of it has been recorded.
};

class FrontSearch final : public Solver {
 public:
  FrontSearch(const Model& model, Options& options, int threads)
      : scale_(model.info().reward_parts), weights_(value_of<double>(weights_of(model))) {
    if (const auto& text = options.get<std::string>("target"); !text.empty()) {
      goal_ = value_of<double>(read_by_objective("target", text, model.info().reward_parts));
    }
    SearchSettings settings = vector_search_settings(options, model, threads, 0.1);
    settings.note_cells = FrontTree::note_cells(model.info());
    const auto most_vectors = options.get<std::int64_t>("vectors");
    search_ =
        make_tree_search(*model.unweighted(), settings, [&](Tree& tree, LeafEstimator& leaves) {
          return std::make_unique<FrontWorker>(
              *model.unweighted(), settings, tree, leaves,
              trees_.emplace_back(model.info(), tree, most_vectors));
        });
  }

  void prepare(const Budget& budget) override { search_->prepare(budget); }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    Decision decision = search_->decide(situation, budget, stream);
    front_.clear();
    std::vector<std::pair<FrontTree*, Cell>> sources;
    for (ActionValue& action : decision.root) {
      const std::size_t first = front_.size();
      for (FrontTree& tree : trees_) {
        std::ranges::copy(tree.of_root_action(action.action), std::back_inserter(front_));
        sources.resize(front_.size(), {&tree, action.action});
      }
      action.value = best_utility(std::span(front_).subspan(first), weights_);
    }
    if (front_.empty()) return decision;

    const std::optional<Value> target = target_in(situation);
    const Value& chosen = target ? nearest(front_, *target, scale_)
                                 : *std::ranges::max_element(front_, {}, [&](const Value& value) {
                                     return utility(weights_, value);
                                   });
    const auto [tree, action] = sources[&chosen - front_.data()];
    decision.action = {action};
    if (target) shares_ = tree->shares_in(action, chosen);
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return search_->repeatable(budget);
  }

  // Of all root actions, in the latest decision.
  [[nodiscard]] const Front& front() const { return front_; }

 private:
  // A weighted sum can be pursued afresh at each step. A target cannot: what is left of it is the
  // vector that the last choice counted on after this observation.
  std::optional<Value> target_in(const Situation& situation) {
    if (situation.observation.empty()) return target_ = goal_;
    for (const auto& [observation, share] : shares_) {
      if (observation == situation.observation.front()) target_ = share;
    }
    return target_;
  }

  Scale scale_;
  Value weights_;
  std::optional<Value> goal_;
  std::optional<Value> target_;
  std::vector<std::pair<Cell, Value>> shares_;
  std::deque<FrontTree> trees_;
  std::unique_ptr<Solver> search_;
  Front front_;
};

// There is no policy to save, so the file holds the front.
std::string as_csv(const TextRows& table) {
  std::string text;
  for (const auto& row : table) text += fmt::format("{}\n", fmt::join(row, ","));
  return text;
}

// One search from the start belief.
Solution solve_for_hypervolume(const Model& model, Options& options, const SolveSetup& setup) {
  const Value reference = read_reference(options, model);
  FrontSearch search(model, options, setup.threads);
  auto particles = Registry<BeliefEntry>::configure("particles");
  const std::unique_ptr<Belief> belief = particles.entry->make(model, particles.options, 1);
  Episode episode(model, search, *belief,
                  {.seed = setup.stream.bits(),
                   .horizon = model.info().horizon,
                   .budget = setup.budget.value_or(Budget::parse("1s"))});
  const Decision decision = episode.decide();
  Front front = search.front();
  keep_undominated(front, model.info().reward_parts.size());

  // A sampled front bounds nothing.
  constexpr double kUnknown = std::numeric_limits<double>::infinity();
  Solution solution{.bracket = {.seconds = seconds_since(setup.start),
                                .lower = -kUnknown,
                                .upper = kUnknown,
                                .trials = decision.effort.simulations,
                                .beliefs = decision.effort.nodes,
                                .vectors = front.size()},
                    .stop_reason = "budget"};
  describe_front(front, reference, model, solution);
  solution.saved = as_csv(solution.table);
  return solution;
}

std::vector<OptionSpec> options() {
  std::vector<OptionSpec> specs = vector_search_options();
  specs.insert(
      specs.end(),
      {integer_option("vectors", 32, 1, 1024, "The most in one front").tuned(2, 64),
       text_option("target", "", "A value to aim for, such as 24/-13, in place of the weights"),
       reference_option()});
  return specs;
}

const Registered<SolverEntry> kHypervolume({
    .about = {.name = "hypervolume",
              .summary = "Tree search for the whole Pareto front of several objectives",
              .options = options()},
    .needs = {.discrete_actions = true, .discrete_observations = true, .several_objectives = true},
    .make = [](const Model& model, Options& options,
               int threads) { return std::make_unique<FrontSearch>(model, options, threads); },
    .solve = solve_for_hypervolume,
});

}  // namespace
}  // namespace fogbench::objectives
