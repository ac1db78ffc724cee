#include "fogbench/solvers/belief/bayes_filter.hpp"

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabular_model.hpp"
#include "fogbench/solvers/belief/exact_belief.hpp"

namespace fogbench::samples {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// The textbook's formula. Empty if the evidence is impossible.
std::vector<double> posterior(const Tabular& table, const std::vector<double>& belief, int action,
                              int group, int observation) {
  std::vector<double> next(table.states);
  for (int to = 0; to < table.states; ++to) {
    for (int from = 0; from < table.states && table.group_of(to) == group; ++from) {
      next[to] += belief[from] * table.transition(from, action).at(to) *
                  table.emission(to, action).at(observation);
    }
  }
  const double sum = std::reduce(next.begin(), next.end());
  for (double& value : next) value /= sum;
  return sum > 0 ? next : std::vector<double>();
}

std::vector<double> belief_of(const BayesFilter& filter, int which, int filters, int states) {
  std::vector<double> belief(states);
  for (int place = 0; place < filter.range().count; ++place) {
    belief[filter.range().first + place] = filter.probabilities()[(place * filters) + which];
  }
  return belief;
}

TEST(BayesFilter, ABatchMatchesTheFormula) {
  for (const int filters : {1, 3, 21}) {
    const Tabular table = random_table(filters, 5, 3, 9, 0.9, 3);
    std::mt19937 engine(filters);
    const auto draws = [&](int count) {
      std::vector<int> values(filters);
      for (int& value : values) value = static_cast<int>(engine() % count);
      return values;
    };
    BayesFilter filter(table, filters);
    filter.reset(draws(3));
    for (int step = 0; step < 20; ++step) {
      const BayesFilter before = filter;
      const std::vector<int> actions = draws(3);
      const std::vector<int> groups = draws(3);
      const std::vector<int> seen = draws(9);
      filter.predict(actions, groups);
      std::size_t unexplained = filter.correct(actions, seen);
      for (int k = 0; k < filters; ++k) {
        const auto expected =
            posterior(table, belief_of(before, k, filters, 15), actions[k], groups[k], seen[k]);
        const auto belief = belief_of(filter, k, filters, 15);
        EXPECT_NEAR(std::reduce(belief.begin(), belief.end()), 1, 1e-12);
        if (expected.empty()) {
          --unexplained;
        } else {
          EXPECT_THAT(belief, testing::Pointwise(DoubleNear(1e-12), expected));
        }
      }
      EXPECT_EQ(unexplained, 0U);
    }
  }
}

TEST(ExactBelief, HearsTheTigerTwiceAndSamplesAccordingly) {
  for (const auto& model : {Domain("tiger").model(), make_tabular_model(read(kTiger))}) {
    ExactBelief belief(*model);
    belief.reset({}, Stream(0));
    const Row zero = {0};
    for (int step = 0; step < 2; ++step) belief.update({zero, zero, {}}, Stream(0));
    const double right = 0.15 * 0.15 / ((0.15 * 0.15) + (0.85 * 0.85));
    EXPECT_THAT(belief.probabilities().values,
                ElementsAre(DoubleNear(1 - right, 1e-6), DoubleNear(right, 1e-6)));
    Row sides(50'001);
    belief.sample({sides.data(), sides.size(), 1}, sides.size(), {Stream(1)});
    EXPECT_NEAR(std::reduce(sides.begin(), sides.end(), 0.0) / sides.size(), right, 0.003);
  }
}

TEST(ExactBelief, KeepsItsPredictionWhenNothingExplainsTheObservation) {
  const auto model = make_tabular_model(read(kRooms));
  ExactBelief belief(*model);
  const Row zero = {0};
  const Row one = {1};
  belief.reset(zero, Stream(0));
  belief.update({zero, one, one}, Stream(0));
  EXPECT_EQ(belief.depletions(), 0U);
  belief.update({zero, zero, one}, Stream(0));
  EXPECT_EQ(belief.depletions(), 1U);
  Row state(2);
  belief.sample(single(state), 1, {Stream(1)});
  EXPECT_THAT(state, ElementsAre(1, 1));
}

}  // namespace
}  // namespace fogbench::samples
