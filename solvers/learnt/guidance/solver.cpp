// The `betazero` and `gammazero` solvers: guided search, with the network that `learn` saved.

#include <cmath>

#include "fogbench/solvers/learnt/guidance/brain.hpp"
#include "fogbench/solvers/learnt/guidance/guided_search.hpp"
#include "fogbench/solvers/learnt/trained_solver.hpp"

namespace fogbench::learnt {
namespace {

class GuidedSolver final : public Solver {
 public:
  GuidedSolver(std::string_view method, const Model& model, Options& options, int threads)
      : brain_(Brain::load(open_weights(options, method), method, model, options)),
        search_(make_guided_search(model, GuidedSettings::from(options, model, threads, true),
                                   [&] { return brain_.guide(model); })) {}

  void prepare(const Budget& budget) override { search_->prepare(budget); }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    const auto start = Clock::now();
    Budget given = budget;
    if (!budget.counted()) given.amount -= std::min(overrun_, budget.amount / 2);
    Decision decision = search_->decide(situation, given, stream);
    overrun_ =
        std::lerp(overrun_, budget.counted() ? 0 : seconds_since(start) - given.amount, 0.25);
    add_training_cost(brain_.curves, situation, decision);
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return search_->repeatable(budget);
  }

 private:
  Brain brain_;
  std::unique_ptr<Solver> search_;
  // The last call of a network ends after the search's deadline, by about this many seconds.
  double overrun_ = 0;
};

constexpr Needs kNeeds = {.discrete_actions = true, .one_objective = true, .likelihood = true};

SolverEntry guided_entry(std::string_view method, std::string summary) {
  SolverEntry entry{.about = {.name = std::string(method),
                              .summary = std::move(summary),
                              .options = with_file_options(method, GuidedSettings::options())},
                    .needs = kNeeds,
                    .make =
                        [method](const Model& model, Options& options, int threads) {
                          return std::make_unique<GuidedSolver>(method, model, options, threads);
                        },
                    .adjust = need_a_file};
  entry.needs.relations = method == kGammaZero;
  if (method == kBetaZero) entry.about.options.push_back(transfer_option());
  return entry;
}

const Registered<SolverEntry> kBetaZeroSolver(
    guided_entry(kBetaZero, "Tree search over beliefs, guided by a network learnt for one layout"));
const Registered<SolverEntry> kGammaZeroSolver(
    guided_entry(kGammaZero, "The same search, guided by a graph network that serves every size"));

const Registered<SolverEntry> kUnguided({
    .about = {.name = "unguided",
              .summary =
                  "The search of betazero and gammazero, with rollouts in place of a network",
              .options = GuidedSettings::options(),
              .examples = {"batch=1,outcomes=1"}},
    .needs = kNeeds,
    .make =
        [](const Model& model, Options& options, int threads) {
          return make_guided_search(model, GuidedSettings::from(options, model, threads, false),
                                    nullptr);
        },
});

}  // namespace
}  // namespace fogbench::learnt
