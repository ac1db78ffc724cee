#include "fogbench/solvers/offline/policy_solver.hpp"

#include <algorithm>

#include "fogbench/solvers/belief/exact_belief.hpp"
#include "fogbench/solvers/offline/policy_file.hpp"

namespace fogbench {
namespace {

class PolicySolver final : public Solver {
 public:
  PolicySolver(const Model& model, std::function<AlphaPolicy()> find, bool repeatable)
      : model_(&model),
        tabulation_(&model.tabulation()),
        find_(std::move(find)),
        repeatable_(repeatable),
        legal_(model.info().actions.set_width()) {}

  void prepare(const Budget& /*budget*/) override {
    if (policy_.groups.empty()) policy_ = find_();
  }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    prepare(budget);
    const int group = tabulation_->group_of(situation.visible);
    const auto* exact = dynamic_cast<const ExactBelief*>(&situation.belief);
    const SparseView belief = exact != nullptr ? exact->probabilities()
                                               : estimate_belief(*model_, situation.belief, group,
                                                                 stream.child(0), estimate_);
    const Known known{repeated(situation.visible), repeated(situation.history)};
    model_->action_sets(kLegalPolicy, known, single(legal_), 1);

    Decision decision{.action = Row(1)};
    if (const AlphaVector* best = policy_.best(group, belief, legal_)) {
      decision.action[0] = best->action;
      decision.root = {{decision.action[0], 0, belief.dot(best->values.data())}};
    } else {
      model_->act(kLegalPolicy, known, single(decision.action), 1, {stream.child(1)});
    }
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return repeatable_; }

 private:
  const Model* model_;
  const Tabulation* tabulation_;
  std::function<AlphaPolicy()> find_;
  bool repeatable_;
  AlphaPolicy policy_;
  Row legal_;
  SparseRows estimate_;
};

// The `budget` option, if the solver is an anytime one.
std::optional<Budget> offline_budget(const Options& options) {
  const auto& values = options.values();
  if (!std::ranges::contains(values, "budget", [](const auto& named) { return named.first; }))
    return std::nullopt;
  return Budget::parse(options.get<std::string>("budget"));
}

std::unique_ptr<Solver> make_player(const SolverEntry::Solve& solve, const Model& model,
                                    Options& options, int threads) {
  const Tabular& table = model.tabulation().dynamics();
  const std::optional<Budget> budget = offline_budget(options);
  if (const auto& file = options.get<std::string>("file"); !file.empty()) {
    // Read now, so that a bad file is refused before any episode starts.
    auto saved = [policy = read_policy(Source::load(file), table)]() mutable {
      return std::move(policy);
    };
    return std::make_unique<PolicySolver>(model, std::move(saved), true);
  }
  require_discounting(table);
  const auto find = [solve, &model, options, threads]() mutable {
    return solve(model, options, {.threads = threads}).policy;
  };
  return std::make_unique<PolicySolver>(model, find, !budget || budget->counted());
}

}  // namespace

SparseView estimate_belief(const Model& model, const Belief& belief, int group, Stream stream,
                           SparseRows& storage) {
  constexpr std::size_t kSamples = 4096;
  Buffer states(model.info().state_width, kSamples);
  belief.sample(states.view(), kSamples, {stream});
  Row indices(kSamples);
  model.tabulation().rows().find(states.view(), indices.data(), kSamples);
  const auto [first, count] = model.tabulation().dynamics().group(group);
  std::vector<double> shares(count);
  for (const Cell index : indices) {
    if (index - first < shares.size()) shares[index - first] += 1.0 / kSamples;
  }
  storage.clear();
  storage.add_dense_row(shares);
  return storage.row(0);
}

SolverEntry offline_entry(Description about, Needs::Table needs, const SolverEntry::Solve& solve) {
  about.options.push_back(
      text_option("file", "", "A saved policy to play, as SARSOP's XML or .alpha"));
  return {.about = std::move(about),
          .needs = {.discrete_actions = true, .one_objective = true, .table = needs},
          .belief = "exact",
          .make = std::bind_front(make_player, solve),
          .solve = [solve](const Model& model, Options& options, const SolveSetup& setup) {
            if (!options.get<std::string>("file").empty()) {
              throw UsageError(
                  "file= names a policy to play in eval; to save one from solve, use --out");
            }
            return solve(model, options, setup);
          }};
}

}  // namespace fogbench
