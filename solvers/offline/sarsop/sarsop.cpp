// The solver `sarsop`: its options, and when it stops.

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/offline/policy_solver.hpp"
#include "fogbench/solvers/offline/sarsop/search.hpp"

namespace fogbench::sarsop {
namespace {

double share_spent(const Budget& budget, const Bracket& bracket) {
  if (budget.kind == Budget::Kind::kSeconds) return bracket.seconds / budget.amount;
  return static_cast<double>(budget.kind == Budget::Kind::kSteps ? bracket.backups
                                                                 : bracket.trials) /
         budget.amount;
}

Solution solve(const Model& model, Options& options, const SolveSetup& setup) {
  // Memory is added up over the groups, which is too slow for every round.
  constexpr std::uint64_t kRoundsPerMemoryCheck = 64;
  const Budget budget = setup.budget.value_or(Budget::parse(options.get<std::string>("budget")));
  const auto precision = options.get<double>("precision");
  const auto most_bytes = static_cast<std::size_t>(options.get<std::int64_t>("memory_mb")) << 20;
  auto trials = options.get<std::int64_t>("trials");
  // Several for each thread even out the lengths of their steps.
  if (trials == 0) trials = setup.threads == 1 ? 1 : 8 * setup.threads;

  const Tabulation& tabulation = model.tabulation();
  Bounds bounds(tabulation.table(), tabulation.values(TabularBound::kBlind),
                tabulation.values(TabularBound::kFib));
  Search search(bounds, static_cast<int>(trials), setup.threads, setup.stream);
  const auto bracket_now = [&] {
    Bracket bracket = search.bracket();
    bracket.seconds = seconds_since(setup.start);
    return bracket;
  };
  const auto reason_to_stop = [&](std::uint64_t round) -> std::string_view {
    const Bracket bracket = bracket_now();
    const double spent = share_spent(budget, bracket);
    if (setup.report && !setup.report(bracket, spent)) return "interrupted";
    if (bracket.upper - bracket.lower <= precision) return "precision";
    if (spent >= 1) return "budget";
    return round % kRoundsPerMemoryCheck == 0 && search.bytes() > most_bytes ? "memory" : "";
  };

  Solution solution;
  const Impatience give_up = [&] { return !reason_to_stop(1).empty(); };
  for (std::uint64_t round = 0; (solution.stop_reason = reason_to_stop(round)).empty(); ++round) {
    search.run_round(give_up);
  }
  solution.policy = search.policy();
  solution.bracket = bracket_now();
  return solution;
}

const Registered<SolverEntry> kSarsop(offline_entry(
    {.name = "sarsop",
     .summary = "Offline: anytime point-based search, with a lower and an upper bound",
     .options = {text_option("budget", "10s",
                             "For finding the policy: a time, trials (sims) or backups (steps)"),
                 real_option("precision", 1e-3, 0, 1e30, "Stop once the bounds are this close"),
                 integer_option("memory_mb", 2048, 1, 1 << 24,
                                "Stop once the search holds this much"),
                 integer_option("trials", 0, 0, 8 * kMaxThreads,
                                "Trials under way at once; 0 suits them to the threads")}},
    Needs::Table::kComplete, solve));

}  // namespace
}  // namespace fogbench::sarsop
