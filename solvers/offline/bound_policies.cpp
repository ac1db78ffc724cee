// The policies that act greedily on a classic bound: qmdp, fib and blind.

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/offline/policy_solver.hpp"

namespace fogbench {
namespace {

// The bracket holds the optimal value, so its lower end is always the blind bound. The policies of
// qmdp and fib come with no guarantee of their own.
SolverEntry::Solve greedy_on(TabularBound bound, TabularBound upper) {
  return [=](const Model& model, Options& /*options*/, const SolveSetup& setup) {
    const Tabulation& tabulation = model.tabulation();
    Solution solution{.bracket = {.lower = tabulation.at_start(TabularBound::kBlind),
                                  .upper = tabulation.at_start(upper)},
                      .stop_reason = "converged",
                      .policy = AlphaPolicy::from(tabulation.values(bound), tabulation.dynamics())};
    // Where the two meet, rounding could cross them.
    solution.bracket.upper = std::max(solution.bracket.upper, solution.bracket.lower);
    solution.bracket.vectors = solution.policy.size();
    solution.bracket.seconds = seconds_since(setup.start);
    return solution;
  };
}

const Registered<SolverEntry> kQmdp(offline_entry(
    {.name = "qmdp", .summary = "Offline: acts as if the state will be seen from the next step on"},
    Needs::Table::kDynamics, greedy_on(TabularBound::kQmdp, TabularBound::kQmdp)));

const Registered<SolverEntry> kFib(offline_entry(
    {.name = "fib",
     .summary = "Offline: acts on the fast informed bound, which sees states a step late"},
    Needs::Table::kComplete, greedy_on(TabularBound::kFib, TabularBound::kFib)));

const Registered<SolverEntry> kBlind(offline_entry(
    {.name = "blind", .summary = "Offline: takes the action that would be best to repeat for ever"},
    Needs::Table::kDynamics, greedy_on(TabularBound::kBlind, TabularBound::kQmdp)));

}  // namespace
}  // namespace fogbench
