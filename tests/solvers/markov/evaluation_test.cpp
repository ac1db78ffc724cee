// Policy evaluation from episodes. The command line's tests have the traces.

#include "fogbench/solvers/markov/discrepancy.hpp"
#include "fogbench/solvers/markov/simulation.hpp"
#include "solvers/markov/forms.hpp"

namespace fogbench::markov {
namespace {

TEST(Evaluation, AVeryLongEpisodeHasTheReturnsOfTheDefinition) {
  constexpr int kSteps = 40'000;
  constexpr int kKeys = 5;
  for (const double discount : {1.0, 0.9999, 0.5}) {
    const auto key_at = [](int time) { return time < 20'000 ? time % 3 : time % kKeys; };
    DirectSums sums(discount);
    for (int time = 0; time < kSteps; ++time) sums.add(key_at(time), Stream(time).unit());
    sums.end();
    Numbers first(kKeys);
    Numbers every(kKeys);
    double later = 0;
    for (int time = kSteps - 1; time >= 0; --time) {
      every[key_at(time)] += first[key_at(time)] = later = Stream(time).unit() + (discount * later);
    }
    for (int key = 0; key < kKeys; ++key) {
      EXPECT_NEAR(sums.first_visit().returns[key], first[key], 1e-10 * first[key]);
      EXPECT_NEAR(sums.every_visit().returns[key], every[key], 1e-10 * every[key]);
    }
  }
}

TEST(Evaluation, TdAtLambdaOneIsEveryVisit) {
  constexpr int kKeys = 200;
  std::vector<Batch> batches(4, Batch(0.99, 1));
  for (int time = 0; time < 4000; ++time) {
    Batch& batch = batches[time / 50 % 4];
    batch.add(static_cast<int>(Stream(time).bits() % kKeys), Stream(time).child(1).unit());
    if (time % 50 == 49) batch.end();
  }
  const auto td = estimate_values(batches, kTd, kKeys);
  const auto direct = estimate_values(batches, kEveryVisit, kKeys);
  for (int key = 0; key < kKeys; ++key) {
    EXPECT_NEAR(td[key].value, direct[key].value, 1e-10);
    EXPECT_NEAR(td[key].reach, direct[key].reach, 1e-10);
  }
}

TEST(Evaluation, ACutEpisodeIsNotTakenToHaveEnded) {
  for (const double discount : {0.9, 1.0}) {
    std::vector<Batch> batches(1, Batch(discount, 0.5));
    for (int time = 0; time < 3; ++time) batches[0].add(0, 1);
    batches[0].cut(0);
    for (const Method method : {kTd, kModelBased}) {
      EXPECT_THAT(estimate_values(batches, method, 1)[0].value,
                  testing::NanSensitiveDoubleNear(discount < 1 ? 10 : NAN, 1e-12));
    }
  }
}

TEST(Evaluation, TooManyLinksLoseOnlyTheMethodThatHasThem) {
  constexpr int kKeys = 1100;
  std::vector<Batch> batches(1, Batch(1, 0.999));
  for (int key = 0; key < kKeys; ++key) batches[0].add(key, 1);
  batches[0].end();
  EXPECT_TRUE(overflowed(batches, kTd));
  EXPECT_TRUE(std::isnan(estimate_values(batches, kTd, kKeys)[0].value));
  EXPECT_NEAR(estimate_values(batches, kModelBased, kKeys)[0].value, kKeys, 1e-8);
}

// The intervals are checked as a whole: about 19 in 20 must hold the closed form.
TEST(Evaluation, SimulatedValuesConvergeToTheClosedForms) {
  constexpr double kLambda = 0.6;
  Team team(1);
  int intervals = 0;
  int holding = 0;
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Problem problem(samples::random_table(seed, 4, 2, 2, 0.8), First::kToken);
    const int memory = 1 + static_cast<int>(seed / 4);
    const Over over = seed % 2 == 0 ? Over::kObservations : Over::kStates;
    const Controller policy = random_controller(problem.form, memory, seed);
    Simulation simulation(problem.form, policy, over, kLambda, Stream(seed));
    simulation.play_until(1000, team);
    simulation.play_until(10'000, team);
    for (const auto& [method, lambda] : {std::pair(kFirstVisit, 1.0), std::pair(kEveryVisit, 1.0),
                                         std::pair(kTd, kLambda), std::pair(kModelBased, 0.0)}) {
      if (method == kFirstVisit && over == Over::kObservations) continue;
      Discrepancy exact(problem.form, memory, {lambda, 1});
      exact.measure(policy);
      const Numbers& values =
          over == Over::kStates ? exact.node_values() : exact.fixed_point(0).values;
      const auto estimates = estimate_values(simulation.batches(), method, simulation.keys());
      for (int key = 0; key < simulation.keys(); ++key) {
        if (estimates[key].visits < 200) continue;
        EXPECT_NEAR(estimates[key].value, values[key], 5 * estimates[key].standard_error);
        ++intervals;
        holding += std::abs(estimates[key].value - values[key]) <= estimates[key].reach ? 1 : 0;
      }
    }
  }
  EXPECT_GT(intervals, 150);
  EXPECT_GT(holding, 0.85 * intervals);
  EXPECT_LT(holding, intervals);
}

}  // namespace
}  // namespace fogbench::markov
