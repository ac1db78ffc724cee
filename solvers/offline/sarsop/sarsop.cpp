// The solver `sarsop`: its options, and when it stops.

#include "fogbench/solvers/offline/sarsop/sarsop.hpp"

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/offline/policy_solver.hpp"
#include "fogbench/solvers/offline/sarsop/search.hpp"
#include "fogbench/solvers/offline/spending.hpp"

namespace fogbench::sarsop {
namespace {

Solution solve_model(const Model& model, Options& options, const SolveSetup& setup) {
  const Settings settings{setup.budget.value_or(Budget::parse(options.get<std::string>("budget"))),
                          options.get<double>("precision"), options.get<std::int64_t>("memory_mb"),
                          options.get<std::int64_t>("trials")};
  const Tabulation& tabulation = model.tabulation();
  return solve(tabulation.table(), tabulation.values(TabularBound::kBlind),
               tabulation.values(TabularBound::kFib), settings, setup);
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
    Needs::Table::kComplete, solve_model));

}  // namespace

Solution solve(const Tabular& table, const ActionValues& blind, const ActionValues& informed,
               const Settings& settings, const SolveSetup& setup) {
  // Memory is added up over the groups, which is too slow for every round.
  constexpr std::uint64_t kRoundsPerMemoryCheck = 64;
  const auto most_bytes = static_cast<std::size_t>(settings.memory_mb) << 20;
  auto trials = static_cast<int>(settings.trials);
  // Several for each thread even out the lengths of their steps.
  if (trials == 0) trials = setup.threads == 1 ? 1 : 8 * setup.threads;

  Bounds bounds(table, blind, informed);
  Search search(bounds, trials, setup.threads, setup.stream);
  search.add_roots(settings.further_roots);
  const auto bracket_now = [&] {
    Bracket bracket = search.bracket();
    bracket.seconds = seconds_since(setup.start);
    return bracket;
  };
  const auto reason_to_stop = [&](std::uint64_t round) -> std::string_view {
    const Bracket bracket = bracket_now();
    const double spent = share_spent(settings.budget, bracket);
    if (setup.report && !setup.report(bracket, spent)) return "interrupted";
    if (bracket.upper - bracket.lower + search.further_gap() <= settings.precision)
      return "precision";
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

}  // namespace fogbench::sarsop
