#include <fstream>
#include <nlohmann/json.hpp>

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabular_model.hpp"
#include "solvers/offline/solving.hpp"

namespace fogbench::samples {
namespace {

// Expectimax over every history of this length, on a belief that need not sum to 1.
// NOLINTNEXTLINE(misc-no-recursion)
double finite_value(const Tabular& table, const std::vector<double>& belief, int steps) {
  if (steps == 0 || std::reduce(belief.begin(), belief.end()) == 0) return 0;
  double best = -1e9;
  for (int action = 0; action < table.actions; ++action) {
    double value = 0;
    std::vector next(table.groups() * table.observations, std::vector<double>(table.states));
    for (int from = 0; from < table.states; ++from) {
      value += belief[from] * table.reward(from, action);
      for (int to = 0; to < table.states; ++to) {
        for (int seen = 0; seen < table.observations; ++seen) {
          next[(table.group_of(to) * table.observations) + seen][to] +=
              belief[from] * table.transition(from, action).at(to) *
              table.emission(to, action).at(seen);
        }
      }
    }
    for (const auto& child : next) value += table.discount * finite_value(table, child, steps - 1);
    best = std::max(best, value);
  }
  return best;
}

TEST(Sarsop, BracketsTigersValueAtEveryMoment) {
  const auto model = make_tabular_model(read(kTiger));
  Bracket last{.lower = -1e9, .upper = 1e9};
  const auto check = [&](const Bracket& bracket, double /*spent*/) {
    EXPECT_THAT(bracket.lower,
                testing::AllOf(testing::Ge(last.lower), testing::Le(kTigerValue + 1e-7)));
    EXPECT_THAT(bracket.upper,
                testing::AllOf(testing::Le(last.upper), testing::Ge(kTigerValue - 1e-7)));
    last = bracket;
    return true;
  };
  const Solution solution =
      solve(*model, "sarsop:precision=1e-6,budget=1e5steps", {.report = check});
  EXPECT_EQ(solution.stop_reason, "precision");
  EXPECT_NEAR(solution.policy.at_start(read(kTiger)), solution.bracket.lower, 1e-12);
}

TEST(Sarsop, ConvergesToExpectimaxOnRandomModels) {
  constexpr int kSteps = 4;
  constexpr double kDiscount = 0.1;
  const double tail = 10 * std::pow(kDiscount, kSteps) / (1 - kDiscount);
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Tabular table = random_table(seed, 3, 2, 2, kDiscount, 1 + (seed % 2));
    double value = 0;
    for (int group = 0; group < table.groups(); ++group) {
      std::vector<double> part(table.states);
      std::copy_n(&table.start[3 * group], 3, &part[3 * group]);
      value += finite_value(table, part, kSteps);
    }
    const Solution solution =
        solve(*make_tabular_model(table), "sarsop:precision=1e-6,budget=1e4steps");
    EXPECT_NEAR(solution.bracket.lower, value, tail) << seed;
    EXPECT_NEAR(solution.bracket.upper, value, tail) << seed;
  }
}

// One step to the hall, then a right guess at every step: 0.5 / (1 - 0.5).
TEST(Sarsop, UsesFullyObservedVariables) {
  const Solution solution = solve(*make_tabular_model(read(kRooms)), "sarsop:precision=1e-9");
  EXPECT_NEAR(solution.bracket.lower, 1, 1e-9);
  EXPECT_EQ(solution.policy.groups.size(), 2U);
}

TEST(Sarsop, SaysWhyItStopped) {
  const auto model = Domain("tag").model();
  const Solution counted = solve(*model, "sarsop", {.budget = Budget::parse("50steps")});
  EXPECT_EQ(counted.stop_reason, "budget");
  EXPECT_EQ(counted.bracket.backups, 50U);
  EXPECT_EQ(solve(*model, "sarsop:budget=2sims").bracket.trials, 2U);
  EXPECT_EQ(solve(*model, "sarsop:memory_mb=1,budget=1e6steps").stop_reason, "memory");
  EXPECT_EQ(
      solve(*model, "sarsop", {.report = [](const Bracket&, double) { return false; }}).stop_reason,
      "interrupted");
}

// The value of listening until one side leads by two, from the equations of that policy.
TEST(Sarsop, ClosesTheGapNearDiscountOne) {
  const auto model = make_tabular_model(read(replaced(kTiger, "0.95", "0.99999")));
  const Bracket bracket = solve(*model, "sarsop:precision=0.01,budget=20000steps").bracket;
  constexpr double kValue = 108376.5933;
  EXPECT_THAT(kValue - bracket.lower, testing::DoubleNear(0.005, 0.0052));
  EXPECT_THAT(bracket.upper - kValue, testing::DoubleNear(0.005, 0.0052));
}

TEST(Sarsop, BoundsNeverCrossNearDiscountOne) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const auto model = make_tabular_model(random_table(seed, 3, 2, 2, 0.9999, 1 + (seed % 2)));
    const Bracket early = solve(*model, "sarsop:budget=300steps,precision=0").bracket;
    const Bracket late =
        solve(*model, "sarsop:budget=1500steps,precision=0", {.stream = Stream(1)}).bracket;
    EXPECT_LE(late.lower, early.upper + 1e-4) << seed;
    EXPECT_GE(late.upper, early.lower - 1e-4) << seed;
  }
}

TEST(Sarsop, SolvesAMyopicModel) {
  const Solution solution =
      solve(*make_tabular_model(read(replaced(kTiger, "0.95", "0"))), "sarsop:precision=0");
  EXPECT_EQ(solution.bracket.lower, -1);
  EXPECT_EQ(solution.bracket.upper, -1);
}

using PublishedSolutions = Published;

TEST_F(PublishedSolutions, OverlapThoseOfTheOriginalSarsop) {
  const auto reference = nlohmann::json::parse(std::ifstream(folder() / "reference/tabular.json"));
  ASSERT_GE(reference["models"].size(), 10U);
  for (const auto& item : reference["models"].items()) {
    const auto [lower, upper] =
        item.value()["optimal_value_interval"].get<std::pair<double, double>>();
    const Bracket ours =
        solve(*make_tabular_model(read_model(source(item.key()))), "sarsop:budget=3000steps")
            .bracket;
    const double rounding = 1e-5 * (1 + std::abs(upper));
    EXPECT_LE(ours.lower, upper + rounding) << item.key();
    EXPECT_GE(ours.upper, lower - rounding) << item.key();
    EXPECT_GE(ours.lower, lower - (1000 * rounding)) << item.key();
  }
}

}  // namespace
}  // namespace fogbench::samples
