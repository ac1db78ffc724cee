// Values, gradients and optima of memoryless policies, against closed forms.

#include "fogbench/solvers/markov/ascent.hpp"
#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/discounted_return.hpp"
#include "fogbench/solvers/markov/memoryless_search.hpp"
#include "solvers/markov/forms.hpp"

namespace fogbench::markov {
namespace {

using samples::refuses;
using testing::DoubleNear;
using testing::ElementsAre;

Attempt best_of(std::string_view domain, Criterion criterion, int starts = 8) {
  const Problem problem(domain, First::kEmit);
  return search_memoryless(problem.form, criterion, attempts(starts)).found.best;
}

TEST(LeakySystem, SolvesSmallAndLargeSystemsBothWays) {
  for (const int size : {1, 7, 8, 9, 40, LeakySystem::kMostDense + 1}) {
    const auto for_each_entry = [&](int row, auto visit) {
      for (int k = 0; k < 3; ++k) visit(static_cast<int>(Stream(row).child(k).bits() % size), 0.3);
    };
    LeakySystem system;
    system.reset(size);
    Numbers target(size);
    for (int row = 0; row < size; ++row) {
      for_each_entry(row, [&](int column, double weight) { system.add(column, weight); });
      system.end_row(0.1);
      target[row] = Stream(row).unit() - 0.5;
    }
    Numbers x = target;
    Numbers y = target;
    system.solve(x);
    system.solve_transposed(y);
    Numbers forward = target;
    Numbers backward = target;
    for (int row = 0; row < size; ++row) {
      for_each_entry(row, [&](int column, double weight) {
        forward[row] += weight * x[column];
        backward[column] += weight * y[row];
      });
    }
    EXPECT_THAT(x, testing::Pointwise(DoubleNear(1e-10), forward)) << size;
    EXPECT_THAT(y, testing::Pointwise(DoubleNear(1e-10), backward)) << size;
  }
}

TEST(LeakySystem, StaysExactWhenAlmostNothingLeaks) {
  LeakySystem system;
  system.reset(2);
  system.add(1, 1);
  system.end_row(0);
  system.add(0, 1);
  system.end_row(1e-30);
  Numbers steps = {1, 1};
  system.solve(steps);
  EXPECT_DOUBLE_EQ(steps[0], 2e30);
}

TEST(Simplex, ProjectionShiftsAndClips) {
  Numbers row = {0.9, -3, 0.5};
  Numbers scratch;
  project_on_simplex(row, scratch);
  EXPECT_THAT(row, ElementsAre(DoubleNear(0.7, 1e-15), 0, DoubleNear(0.3, 1e-15)));
}

TEST(Memoryless, ValuesAreTheRationalFunctionsOfP) {
  const Problem seesaw("seesaw", First::kEmit);
  const Problem repeats("ll-rr:right=2", First::kEmit);  // Periodic.
  for (const double p : {0.0, 0.1, 0.5, 0.8, 1.0}) {
    const double q = 1 - p;
    const Controller policy = mixture(seesaw.form, p);
    EXPECT_NEAR(AverageReward(seesaw.form, 1).value(policy), 2 * p * q / (1 + 3 * p), 1e-14);
    EXPECT_NEAR(DiscountedReturn(seesaw.form, 1).value(policy), p * (22 - 18 * p) / (1.3 + 2.7 * p),
                1e-13);
    const double round = (p * p) + (2 * q * q);
    EXPECT_NEAR(AverageReward(repeats.form, 1).value(policy), round / 2, 1e-14);
    EXPECT_NEAR(DiscountedReturn(repeats.form, 1).value(policy), 0.9 * round / 0.19, 1e-13);
  }
}

TEST(Memoryless, APolynomialOfMixedDegreesIsPaidOnceARound) {
  const Problem problem("polynomial:f=2*x1^2 x3 - x2 + .5 + x3*x1-1e-1*x1", First::kEmit);
  const Controller policy = random_controller(problem.form, 1, 3);
  const Numbers& x = policy.chances;
  const double f = (2 * x[0] * x[0] * x[2]) - x[1] + 0.5 + (x[0] * x[2]) - (0.1 * x[0]);
  EXPECT_NEAR(AverageReward(problem.form, 1).value(policy), f / 3, 1e-14);
  EXPECT_NEAR(DiscountedReturn(problem.form, 1).value(policy), 0.81 * f / (1 - 0.729), 1e-13);
}

TEST(Memoryless, BadGeneratorsAreRefused) {
  for (const auto& [domain, cause] :
       {std::pair("polynomial:f=x1+", "at the end"), std::pair("polynomial:f=x0", "from 1 to 256"),
        std::pair("polynomial:f=x1 y2", "\"y2\""), std::pair("polynomial:f=x1^64*x2", "degree"),
        std::pair("polynomial:f=1e30*1e30", "coefficient"),
        std::pair("clique:edges=1-1", "\"1-1\""), std::pair("clique:edges=3", "\"3\""),
        std::pair("clique:edges=", "needs an edge")}) {
    EXPECT_THAT([text = domain] { Domain(text).model(); }, refuses(cause));
  }
}

TEST(Memoryless, FindsTheKnownOptima) {
  const Attempt seesaw = best_of("seesaw", Criterion::kAverage);
  EXPECT_NEAR(seesaw.value, 2.0 / 9, 1e-12);
  EXPECT_NEAR(seesaw.controller.chances[0], 1.0 / 3, 1e-6);
  const Attempt discounted = best_of("seesaw", Criterion::kDiscounted);
  EXPECT_NEAR(discounted.value, 2.491833, 1e-6);
  EXPECT_NEAR(discounted.controller.chances[0], 0.424224, 1e-6);
  EXPECT_NEAR(best_of("polynomial", Criterion::kAverage).value, 1.0 / 81, 1e-12);
  EXPECT_NEAR(best_of("clique", Criterion::kAverage).value, 3.0 / 8, 1e-12);
  EXPECT_NEAR(best_of("clique", Criterion::kDiscounted).value, 3.552632, 1e-6);
  EXPECT_NEAR(best_of("ll-rr:right=2", Criterion::kAverage).value, 1, 1e-12);
  // The uniform start is a stationary point, and the minimum.
  EXPECT_NEAR(best_of("ll-rr", Criterion::kAverage, 1).value, 0.25, 1e-12);
  EXPECT_NEAR(best_of("ll-rr", Criterion::kAverage, 2).value, 0.5, 1e-12);
}

TEST(Memoryless, ApproachesASupremumThatNoPolicyAttains) {
  const Problem problem(
      samples::read("discount: 1 values: reward states: 2 actions: stay switch "
                    "observations: 1 start: 1 0 T: stay identity T: switch 0 1 1 0 "
                    "O: * uniform R: stay : 1 : * : * 1"),
      First::kEmit);
  AverageReward gain(problem.form, 1);
  EXPECT_NEAR(gain.value(mixture(problem.form, 0.9)), 0.45, 1e-14);
  EXPECT_EQ(gain.value(mixture(problem.form, 1)), 0);
  EXPECT_EQ(gain.closed_classes(), 2);
  const Attempt best = search_memoryless(problem.form, Criterion::kAverage, attempts(2)).found.best;
  EXPECT_NEAR(best.value, 0.5, 1e-6);
  EXPECT_EQ(gain.value(best.controller), best.value);
  EXPECT_NEAR(gain_bound(problem.form), 1, 1e-9);
  EXPECT_THAT([&] { DiscountedReturn(problem.form, 1); }, refuses("discount below 1"));
}

// From the first of its states, a random model is left for one of two others, which pay unlike.
Tabular forking_table(unsigned seed) {
  constexpr int kSize = 3;
  Tabular table = samples::random_table(seed, 3 * kSize, 2, 2, 0.9);
  const Tabular inner = samples::random_table(seed + 1, kSize, 6, 1, 0.9);
  SparseRows transitions;
  for (int action = 0; action < 2; ++action) {
    for (int state = 0; state < table.states; ++state) {
      const int part = state / kSize;
      const SparseView next = part == 0 ? table.transition(state, action)
                                        : inner.transition(state % kSize, (2 * part) + action);
      for (std::size_t k = 0; k < next.size(); ++k) {
        transitions.add((part * kSize) + next.indices[k], next.values[k]);
      }
      transitions.end_row();
    }
  }
  table.transitions = transitions;
  return table;
}

TEST(Memoryless, GradientsEqualFiniteDifferences) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Problem problem(
        seed < 3 ? samples::random_table(seed, 4, 3, 2, 0.9) : forking_table(seed), First::kToken);
    const int memory = 1 + static_cast<int>(seed % 2);
    const Controller at = random_controller(problem.form, memory, seed);
    DiscountedReturn discounted(problem.form, memory);
    AverageReward average(problem.form, memory);
    for (Objective* objective : std::initializer_list<Objective*>{&discounted, &average}) {
      objective->value(at);
      expect_gradient(Numbers(objective->slope().gradient), at, at.choices(),
                      [&](const Controller& moved) { return objective->value(moved); });
    }
    EXPECT_EQ(average.closed_classes() > 1, seed >= 3);
  }
}

TEST(Memoryless, TheGainIsTheLimitOfDiscountedReturns) {
  Tabular table = forking_table(7);
  table.discount = 1 - 1e-10;
  const Problem problem(table, First::kToken);
  const Controller policy = random_controller(problem.form, 2, 1);
  const double gain = AverageReward(problem.form, 2).value(policy);
  EXPECT_NEAR(DiscountedReturn(problem.form, 2).value(policy) * (1 - table.discount), gain, 1e-7);
  EXPECT_LE(gain, gain_bound(problem.form));
}

TEST(Memoryless, ALongCorridorTakesTheSparseSolver) {
  const Problem problem("tmaze:length=300,discount=0.999", First::kEmit);
  ASSERT_GT(problem.form.states(), LeakySystem::kMostDense);
  Controller east = Controller::uniform(problem.form, 1);
  for (int view = 0; view < east.views(); ++view) {
    for (int action = 0; action < 4; ++action) {
      east.chances[(4 * view) + action] = action == (view == 3 ? 0 : 2) ? 1 : 0;
    }
  }
  EXPECT_NEAR(DiscountedReturn(problem.form, 1).value(east), 1.95 * std::pow(0.999, 301), 1e-10);
}

TEST(Memoryless, ACountedBudgetIsKept) {
  const Problem problem("clique", First::kToken);
  const Restarts found = search_memoryless(problem.form, Criterion::kDiscounted,
                                           {.attempts = 4, .budget = Budget::parse("20steps")})
                             .found;
  EXPECT_EQ(found.standing.evaluations, 20U);
  EXPECT_EQ(found.stop_reason, "budget");
}

TEST(EmissionForm, RefusesWhatItCannotHold) {
  EXPECT_THAT([] { Problem("tiger", First::kEmit); }, refuses("depends on the action"));
  const Problem large("tmaze:length=10000", First::kToken);
  EXPECT_THAT([&] { Controller::uniform(large.form, 64); }, refuses("the limit is 33554432"));
}

}  // namespace
}  // namespace fogbench::markov
