// The solver `advised`: an agent, the suggester that it listens to, and how the two talk.
// The methods are those of Asmar and Kochenderfer (2022, 2025); docs/advice.md has the rest.

#include <fmt/format.h>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/advice/agent.hpp"
#include "fogbench/solvers/advice/derived_tables.hpp"
#include "fogbench/solvers/advice/policies.hpp"
#include "fogbench/solvers/advice/suggesters.hpp"
#include "fogbench/solvers/offline/policy_file.hpp"

namespace fogbench::advice {
namespace {

std::unique_ptr<Solver> make_planner(const std::string& text, const Model& model, Options& options,
                                     int threads) {
  if (text.empty()) return nullptr;
  Configured<SolverEntry> choice = Registry<SolverEntry>::configure(text);
  std::unique_ptr<Solver> planner = make_solver(choice, model, threads);
  if (planner->consultation() != nullptr) {
    throw UsageError("advised: the planner cannot be one that takes advice itself");
  }
  std::string record = fmt::format("version={}", choice.entry->about.version);
  for (const auto& [name, value] : choice.options.values()) {
    record += fmt::format(";{}={}", name, to_string(value));
  }
  if (options.resolve("planner_options", record) != record && options.given("planner_options")) {
    throw UsageError("advised: planner_options is only a record; write planner=NAME:key=value;...");
  }
  return planner;
}

class Advised final : public Solver {
 public:
  Advised(const Model& model, const Settings& settings, std::unique_ptr<Solver> planner)
      : policy_(settings.policy),
        planner_(std::move(planner)),
        expertise_(model, settings.policy),
        suggester_(settings.suggester ? make_suggester(expertise_, *settings.suggester) : nullptr),
        agent_(expertise_, settings.agent, settings.policy, planner_.get()),
        consultation_{suggester_.get(), &agent_, settings.trials, settings.reception,
                      settings.agent.ask} {}

  std::unique_ptr<Belief> make_belief(const Model& /*model*/, Configured<BeliefEntry>& choice,
                                      int threads) override {
    return agent_.make_belief(choice, threads);
  }

  [[nodiscard]] const Consultation* consultation() const override { return &consultation_; }

  void prepare(const Budget& budget) override {
    if (planner_) planner_->prepare(budget);
  }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    return agent_.decide(situation, budget, stream);
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    if (planner_) return planner_->repeatable(budget);
    const bool solves = policy_.file.empty() || (consultation_.ask && policy_.ask_file.empty());
    return !solves || policy_.budget.counted();
  }

 private:
  PolicySettings policy_;
  std::unique_ptr<Solver> planner_;
  Expertise expertise_;
  std::unique_ptr<Suggester> suggester_;
  Agent agent_;
  Consultation consultation_;
};

void require_table(const Model& model) {
  try {
    std::ignore = model.tabulation().table();
  } catch (const UsageError& lack) {
    throw UsageError(fmt::format(
        "advised has no offline policy here: {}; name an online solver, as in planner=pomcp",
        lack.what()));
  }
}

std::unique_ptr<Solver> make(const Model& model, Options& options, int threads) {
  const Settings settings = Settings::from(options, model);
  if (settings.policy.planner.empty()) require_table(model);
  return std::make_unique<Advised>(model, settings,
                                   make_planner(settings.policy.planner, model, options, threads));
}

// The policy that the agent would play: for `asking`, that of the model with the ask action.
Solution solve(const Model& model, Options& options, const SolveSetup& setup) {
  const Settings settings = Settings::from(options, model);
  const PolicySettings& policy = settings.policy;
  if (!policy.planner.empty()) throw UsageError("advised: a planner has no policy to solve");
  if (!(settings.agent.ask ? policy.ask_file : policy.file).empty()) {
    throw UsageError("advised: that file names a policy to play in eval; to save one, use --out");
  }
  const auto solved = [&](const Task& task, std::string_view name) {
    Solution solution = solve_policy(task, policy.budget, setup);
    solution.saved = policy_xml(solution.policy, task.table, name);
    return solution;
  };
  const Tabular& own = model.tabulation().table();
  if (settings.agent.ask) {
    const Expertise expertise(model, policy);
    const LikelihoodTable chances(Likelihood(*expertise.guide, own.actions, settings.agent.types),
                                  model.tabulation());
    return solved({.table = asking_table(model, settings.agent, chances, policy.continuing),
                   .types = settings.agent.types.size()},
                  "with the ask action");
  }
  if (policy.continuing) return solved({continuing(own), policy.wide}, "continuing");
  return solve_policy({own, policy.wide}, policy.budget, setup);
}

const Registered<SolverEntry> kAdvised({
    .about = {.name = "advised",
              .summary = "Takes suggested actions as evidence about the hidden state",
              .options = Settings::options(),
              .examples = {"agent=asking,trials=2,budget=500steps",
                           "agent=learning,drift=0.05,planner=pomcp"}},
    .needs = {.discrete_actions = true, .one_objective = true, .table = Needs::Table::kComplete},
    .belief = "exact",
    .make = make,
    .solve = solve,
    .adjust =
        [](SolverEntry& entry, const Options& options) {
          entry.needs.table = Needs::Table::kNone;  // `make` checks, and can offer a way out.
          if (!options.get<std::string>("planner").empty()) entry.belief = "particles";
        },
});

}  // namespace
}  // namespace fogbench::advice
