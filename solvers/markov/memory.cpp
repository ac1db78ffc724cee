// The solver and the learning method `memory`: their options and their figures.

#include <fmt/format.h>

#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/markov/controller_solver.hpp"
#include "fogbench/solvers/markov/memory_learning.hpp"

namespace fogbench::markov {
namespace {

Description describe(std::string summary, std::int64_t runs) {
  const MemorySettings usual;
  return {
      .name = "memory",
      .summary = std::move(summary),
      .options = {
          integer_option("memory", usual.memory, 2, kMaxMemory, "Memory states"), first_option(),
          integer_option("runs", runs, 1, kMaxAttempts,
                         "Independent runs, of which the best is kept"),
          integer_option("iterations", usual.iterations, 0, 100'000'000,
                         "Steps of Adam on the memory, and again on the policy"),
          real_option("step", usual.step, 1e-6, 10, "Adam's step size"),
          real_option("lambda1", usual.lambdas[0], 0, 1, "One λ of the discrepancy"),
          real_option("lambda2", usual.lambdas[1], 0, 1, "The other"),
          integer_option("policies", usual.policies, 1, 1'000'000,
                         "Random policies, of which the most discrepant trains the memory"),
          choice_option("polish", "on", {"on", "off"},
                        "End each run with ascent on the policy and the memory together"),
          text_option("budget", "60s", "For learning: a time, runs (sims) or iterations (steps)")}};
}

Restarts find_memory(const EmissionForm& form, const Options& options, const RestartSetup& setup,
                     Figures& figures) {
  const auto whole = [&](const char* name) {
    return static_cast<int>(options.get<std::int64_t>(name));
  };
  const MemorySettings settings{
      .memory = whole("memory"),
      .lambdas = {options.get<double>("lambda1"), options.get<double>("lambda2")},
      .policies = whole("policies"),
      .iterations = whole("iterations"),
      .step = options.get<double>("step"),
      .polish = options.get<std::string>("polish") == "on"};
  LearntMemory learnt = learn_memory(form, settings, setup);
  figures.emplace_back("memory", std::int64_t{settings.memory});
  figures.emplace_back("whole_runs", std::ssize(learnt.runs));
  for (const auto& [name, member] :
       {std::pair("run_values", &MemoryRun::value),
        std::pair("run_unpolished", &MemoryRun::unpolished),
        std::pair("run_first_discrepancy", &MemoryRun::first_discrepancy),
        std::pair("run_last_discrepancy", &MemoryRun::last_discrepancy)}) {
    figures.emplace_back(name, learnt.column(member));
  }
  return std::move(learnt.found);
}

const ControllerSearch kSearch{.attempts_option = "runs", .has_memory = true, .find = find_memory};

// Every job of a study learns for itself, so the solver makes fewer runs than the method.
const Registered<SolverEntry> kSolver(controller_entry(
    describe("Offline: a stochastic policy with a few memory states; see 'fogbench learn'", 2),
    kSearch));

Learnt learn(Domain& domain, Options& options, const LearnSetup& setup) {
  const auto report = [&](const Bracket& bracket, double spent) {
    return !setup.report || setup.report(spent, fmt::format("{} runs, best value {:.6g}",
                                                            bracket.trials, bracket.lower));
  };
  Solution solution =
      solve_controller(kSearch, *domain.model(setup.seed), options,
                       {setup.budget, setup.start, setup.threads, Stream(setup.seed), report});
  solution.figures.insert(solution.figures.begin(),
                          {{"value", solution.bracket.lower},
                           {"upper", solution.bracket.upper},
                           {"runs", static_cast<std::int64_t>(solution.bracket.trials)},
                           {"evaluations", static_cast<std::int64_t>(solution.bracket.backups)}});
  return {std::move(solution.saved), solution.stop_reason, std::move(solution.figures),
          std::move(solution.table)};
}

const Registered<MethodEntry> kMethod(
    {.about = describe("Memory that lowers the λ-discrepancy, then a policy that uses it",
                       kUsualRuns),
     .solver = "memory",
     .learn = learn});

}  // namespace
}  // namespace fogbench::markov
