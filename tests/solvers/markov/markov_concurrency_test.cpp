#include "fogbench/solvers/markov/memory_learning.hpp"
#include "fogbench/solvers/markov/memoryless_search.hpp"
#include "fogbench/solvers/markov/simulation.hpp"
#include "solvers/markov/forms.hpp"

namespace fogbench::markov {
namespace {

TEST(MarkovConcurrency, ThreadsDoNotChangeWhatIsFound) {
  const Problem problem("tmaze:length=2", First::kToken);
  const auto found_on = [&](int threads) {
    RestartSetup setup = attempts(6, threads);
    int reports = 0;
    setup.report = [&](const Standing& /*standing*/) { return ++reports > 0; };
    Team team(threads);
    Simulation simulation(problem.form, Controller::uniform(problem.form, 2), Over::kStates, 0.5,
                          Stream(1));
    simulation.play_until(1000, team);
    return std::tuple(search_memoryless(problem.form, Criterion::kDiscounted, setup)
                          .found.best.controller.chances,
                      learn_memory(problem.form, {.policies = 3, .iterations = 20}, setup)
                          .column(&MemoryRun::value),
                      estimate_values(simulation.batches(), kTd, simulation.keys())[0].value);
  };
  EXPECT_EQ(found_on(1), found_on(3));
}

TEST(MarkovConcurrency, AnInterruptedSearchKeepsItsFirstAttempt) {
  const Problem problem("tmaze", First::kToken);
  RestartSetup setup = attempts(1000, 3);
  setup.report = [](const Standing& /*standing*/) { return false; };
  const Restarts found = learn_memory(problem.form, {}, setup).found;
  EXPECT_EQ(found.stop_reason, "interrupted");
  EXPECT_LE(found.standing.attempts, 4U);
  EXPECT_EQ(found.best.controller.memory, 2);
}

}  // namespace
}  // namespace fogbench::markov
