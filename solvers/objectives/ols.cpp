// The solver `ols`: optimistic linear support with reuse of alpha matrices (Roijers, Whiteson and
// Oliehoek, 2015). It finds a best value vector for every weight, and the policy for the domain's.

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/objectives/coverage.hpp"
#include "fogbench/solvers/objectives/findings.hpp"
#include "fogbench/solvers/objectives/matrix_solver.hpp"
#include "fogbench/solvers/offline/policy_solver.hpp"
#include "fogbench/solvers/offline/spending.hpp"

namespace fogbench::objectives {
namespace {

// Corners multiply with each further objective.
constexpr std::size_t kMostWeighed = 5;

// Every objective counts a little, so that a tie is never settled by a dominated vector.
Value with_ties_broken(Value weights, std::size_t objectives) {
  constexpr double kLeast = 1e-6;
  for (double& weight : std::span(weights).first(objectives)) weight = std::max(weight, kLeast);
  return weights;
}

Solution solve_by_linear_support(const Model& model, Options& options, const SolveSetup& setup) {
  const std::size_t objectives = model.info().reward_parts.size();
  if (objectives > kMostWeighed) {
    throw UsageError("ols takes at most " + std::to_string(kMostWeighed) + " objectives");
  }
  const Budget budget = setup.budget.value_or(Budget::parse(options.get<std::string>("budget")));
  const Value reference = read_reference(options, model);
  const VectorTable problem(model);
  MatrixSolver solver(problem,
                      {.beliefs = static_cast<std::size_t>(options.get<std::int64_t>("beliefs")),
                       .precision = options.get<double>("precision"),
                       .reuse = options.get<std::string>("reuse") == "on",
                       .stream = setup.stream});
  Coverage coverage(objectives, options.get<double>("epsilon"));

  Solution solution;
  Bracket& bracket = solution.bracket;
  const auto spent = [&] {
    bracket.seconds = seconds_since(setup.start);
    bracket.backups = solver.backups();
    bracket.beliefs = solver.beliefs();
    return share_spent(budget, bracket);
  };
  const auto goes_on = [&] { return spent() < 1; };

  const Value own = value_of<double>(weights_of(model));
  const auto solve_own = [&] {
    const Value value = solver.solve(with_ties_broken(own, objectives), goes_on);
    coverage.offer(value);
    if (bracket.trials++ > 0 && utility(own, value) <= bracket.lower) return;
    bracket.lower = utility(own, value);
    solution.policy = solver.policy();
  };
  // The domain's own weights come first, in case the budget ends, and last, to gain from the rest.
  solve_own();
  bracket.upper = model.info().discount < 1 ? model.tabulation().at_start(TabularBound::kFib)
                                            : solver.fully_observed_utility();

  solution.stop_reason = "epsilon";
  while (const std::optional<Value> weights = coverage.next_weights()) {
    bracket.vectors = coverage.front().size();
    const bool wanted = !setup.report || setup.report(bracket, spent());
    if (!wanted || !goes_on()) {
      solution.stop_reason = wanted ? "budget" : "interrupted";
      break;
    }
    coverage.offer(solver.solve(with_ties_broken(*weights, objectives), goes_on));
    coverage.close(*weights);
    ++bracket.trials;
  }
  if (solution.stop_reason == "epsilon") solve_own();
  bracket.upper = std::max(bracket.upper, bracket.lower);
  if (!goes_on()) solution.stop_reason = "budget";
  bracket.vectors = coverage.front().size();
  describe_front(coverage.front(), reference, model, solution);
  return solution;
}

SolverEntry entry() {
  SolverEntry made = offline_entry(
      {.name = "ols",
       .summary = "Offline: a best policy for every weighting of several objectives",
       .options = {text_option("budget", "60s", "A time, weights solved (sims) or backups (steps)"),
                   real_option("epsilon", 1e-3, 0, 1e30,
                               "Stop once no weight could gain more utility than this"),
                   integer_option("beliefs", 4096, 1, 1 << 20, "The most beliefs to back up at"),
                   real_option("precision", 1e-8, 1e-12, 1e30,
                               "One weight is solved once no belief gains more than this"),
                   choice_option("reuse", "on", {"on", "off"},
                                 "Start each weight from the matrices of those before it"),
                   reference_option()}},
      Needs::Table::kComplete, solve_by_linear_support);
  made.needs.several_objectives = true;
  return made;
}

const Registered<SolverEntry> kOls(entry());

}  // namespace
}  // namespace fogbench::objectives
