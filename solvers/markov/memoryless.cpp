// The solver `memoryless`: its options and its figures.

#include "fogbench/solvers/markov/controller_solver.hpp"

namespace fogbench::markov {
namespace {

Criterion criterion(const Options& options) {
  return options.get<std::string>("objective") == "average" ? Criterion::kAverage
                                                            : Criterion::kDiscounted;
}

Restarts find_memoryless(const EmissionForm& form, const Options& options,
                         const RestartSetup& setup, Figures& figures) {
  MemorylessSearch search = search_memoryless(form, criterion(options), setup);
  figures.emplace_back("objective", options.get<std::string>("objective"));
  figures.emplace_back("starts_reaching_best", std::int64_t{search.reaching_best});
  return std::move(search.found);
}

const Registered<SolverEntry> kMemoryless(controller_entry(
    {.name = "memoryless",
     .summary = "Offline: the best stochastic policy found that sees only the last observation",
     .options = {choice_option("objective", "discounted", {"discounted", "average"},
                               "The discounted return, or the long-run reward per step"),
                 first_option(),
                 integer_option("starts", kUsualStarts, 1, kMaxAttempts,
                                "Ascents: one from the uniform policy, the rest from random ones"),
                 text_option(
                     "budget", "10s",
                     "For finding the policy: a time, starts (sims) or evaluations (steps)")},
     .examples = {"objective=average,starts=4"}},
    {.attempts_option = "starts", .find = find_memoryless, .criterion = criterion}));

}  // namespace
}  // namespace fogbench::markov
