#include "fogbench/solvers/markov/discrepancy.hpp"

#include "fogbench/solvers/markov/first_sight.hpp"
#include "fogbench/solvers/markov/memory_learning.hpp"
#include "solvers/markov/forms.hpp"

namespace fogbench::markov {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

TEST(Discrepancy, TmazeHasThePublishedValues) {
  const Problem problem("tmaze", First::kEmit);
  const Controller policy{
      4, 1, {0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2.0 / 3, 1.0 / 3, 0, 0, 1, 0, 0, 0}};
  Discrepancy discrepancy(problem.form, 1, {0, 1});
  EXPECT_NEAR(discrepancy.measure(policy).q_uniform, 0.0821242195375, 1e-12);
  EXPECT_THAT(discrepancy.fixed_point(0).values,
              Pointwise(DoubleNear(1e-8), {1.03630995, 1.03630995, 1.1514555, 1.95, 0.0}));
  EXPECT_THAT(discrepancy.fixed_point(1).values,
              Pointwise(DoubleNear(1e-8), {1.3994613, 0.6731586, 1.40589423946, 1.95, 0.0}));
}

TEST(Discrepancy, IsZeroInAnMdpWithOrWithoutMemory) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    Tabular table = samples::random_table(seed, 5, 3, 5, 0.95);
    table.emissions.clear();
    for (std::size_t pair = 0; pair < table.pairs(); ++pair) {
      table.emissions.add(static_cast<int>(pair % 5), 1);
      table.emissions.end_row();
    }
    const Problem problem(table, seed % 2 == 0 ? First::kToken : First::kEmit);
    const int memory = 1 + static_cast<int>(seed / 4);
    Discrepancy discrepancy(problem.form, memory, {0.1 * seed, 1 - (0.02 * seed)});
    EXPECT_LT(discrepancy.measure(random_controller(problem.form, memory, seed)).q_max, 1e-11);
  }
}

TEST(Discrepancy, ParityCheckHidesItsStateUntilThereIsMemory) {
  for (const char* domain : {"parity-check", "parity-check:cue=unseen"}) {
    for (const First first : {First::kToken, First::kEmit}) {
      const Problem problem(domain, first);
      EXPECT_LT(
          Discrepancy(problem.form, 1, {0, 1}).measure(random_controller(problem.form, 1, 0)).q_max,
          1e-15);
    }
  }
  const Problem problem("parity-check", First::kEmit);
  EXPECT_GT(
      Discrepancy(problem.form, 2, {0, 1}).measure(random_controller(problem.form, 2, 0)).q_max,
      1e-3);
}

TEST(Discrepancy, TheValueOfTheFirstViewsAtLambdaZeroIsTheReturn) {
  const Problem problem(samples::random_table(1, 200, 2, 3, 0.9), First::kToken);
  ASSERT_GT(problem.form.states(), LeakySystem::kMostDense);
  Discrepancy discrepancy(problem.form, 1, {0, 0.5});
  discrepancy.measure(random_controller(problem.form, 1, 2));
  EXPECT_NEAR(discrepancy.fixed_point(0).values.back(), discrepancy.discounted_return(), 1e-9);
}

TEST(Discrepancy, GradientEqualsFiniteDifferencesForAnyLambdas) {
  unsigned seed = 0;
  for (const std::array<double, 2> lambdas : {std::array{0.0, 1.0}, {0.3, 0.8}, {1.0, 0.5}}) {
    const Problem problem(samples::random_table(++seed, 4, 2, 3, 0.9), First::kToken);
    const int memory = 2 + static_cast<int>(seed % 2);
    const Controller at = random_controller(problem.form, memory, seed);
    Discrepancy discrepancy(problem.form, memory, lambdas);
    ASSERT_GT(discrepancy.measure(at).q_uniform, 1e-4);
    expect_gradient(Numbers(discrepancy.memory_gradient()), at, memory,
                    [&](const Controller& moved) { return discrepancy.measure(moved).q_uniform; });
  }
}

TEST(MemoryLearning, OneBitSolvesParityCheck) {
  const Problem problem("parity-check", First::kToken);
  const LearntMemory learnt =
      learn_memory(problem.form, {.policies = 10, .iterations = 300, .step = 0.2}, attempts(3));
  EXPECT_NEAR(learnt.found.best.value, 0.81, 1e-9);
  ASSERT_EQ(learnt.runs.size(), 3U);
  for (const MemoryRun& run : learnt.runs) {
    EXPECT_LT(run.last_discrepancy, run.first_discrepancy);
    EXPECT_GE(run.value, run.unpolished);
  }
}

TEST(FirstSight, GuessingLosesNothingWhereTheCueIsShown) {
  const Problem emit("tmaze", First::kEmit);
  const EmissionForm token(emit.table, First::kToken);
  const Controller controller = random_controller(emit.form, 3, 5);
  EXPECT_NEAR(DiscountedReturn(token, 3).value(guessing_first_signal(controller, emit.form, token)),
              DiscountedReturn(emit.form, 3).value(controller), 1e-14);
}

TEST(FirstSight, ShowingTheCueRaisesTheBound) {
  const Problem unseen("parity-check:cue=unseen", First::kEmit);
  const auto shown = showing_first_signal(unseen.form);
  const EmissionForm token(shown->tabulation().table(), First::kToken);
  const MemorySettings quick{.policies = 10, .iterations = 300, .step = 0.2};
  EXPECT_NEAR(learn_memory(token, quick, attempts(3)).found.best.value, 0.81, 1e-9);
  EXPECT_NEAR(
      learn_memory(EmissionForm(unseen.table, First::kToken), quick, attempts(1)).found.best.value,
      0, 1e-12);
}

}  // namespace
}  // namespace fogbench::markov
