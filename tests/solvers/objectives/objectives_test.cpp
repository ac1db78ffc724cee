#include <gmock/gmock.h>

#include <cmath>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/domain_options.hpp"
#include "fogbench/solvers/offline/solution.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;
using Vectors = std::vector<std::vector<double>>;

class Solved {
 public:
  Solved(std::string_view domain, std::string_view solver, std::string_view budget = "1e9steps") {
    const auto model = Domain(domain).model();
    auto choice = Registry<SolverEntry>::configure(solver);
    prefer_domain_options(choice, *model);
    solution_ = choice.entry->solve(*model, choice.options, {.budget = Budget::parse(budget)});
  }

  template <class T = double>
  [[nodiscard]] T figure(std::string_view name) const {
    const auto named = [&](const auto& figure) { return figure.first == name; };
    return std::get<T>(std::ranges::find_if(solution_.figures, named)->second);
  }
  [[nodiscard]] Vectors front() const { return figure<Vectors>("front"); }
  [[nodiscard]] const Bracket& bracket() const { return solution_.bracket; }

 private:
  Solution solution_;
};

// Treasure, tiger and listening, of listening until one side leads by `lead` reports: a gambler's
// ruin.
std::vector<double> tiger_value(int lead, double discount) {
  if (lead == 0) return {5 / (1 - discount), -50 / (1 - discount), 0};
  const double root = 1 - std::sqrt(1 - (4 * 0.85 * 0.15 * discount * discount));
  const double up = std::pow(root / (2 * 0.15 * discount), lead);
  const double down = std::pow(root / (2 * 0.85 * discount), lead);
  const double right = up / (1 + (up * down));
  const double wrong = down / (1 + (up * down));
  const double again = 1 - (discount * (right + wrong));
  return {10 * right / again, -100 * wrong / again, (right + wrong - 1) / (1 - discount) / again};
}

TEST(Ols, FindsTigersFiveVectors) {
  for (const auto& [discount, utility] : {std::pair(0.95, 15.9723), std::pair(0.9, 7.3709)}) {
    const Solved solved("mo-tiger:discount=" + std::to_string(discount), "ols");
    ASSERT_EQ(solved.front().size(), 5);
    for (int lead = 0; lead < 5; ++lead) {
      const std::vector<double> parts = tiger_value(lead, discount);
      EXPECT_THAT(solved.front()[lead],
                  Pointwise(DoubleNear(1e-4), {parts[0], parts[1] + parts[2]}));
    }
    EXPECT_NEAR(solved.figure("expected_utility"), utility, 1e-4);
  }
}

TEST(Ols, FollowsTigersEndlessFrontInThreeObjectives) {
  const Vectors front = Solved("mo-tiger:objectives=3", "ols").front();
  ASSERT_GE(front.size(), 7);
  for (int lead = 0; lead < 6; ++lead) {
    EXPECT_THAT(front[lead], Pointwise(DoubleNear(1e-4), tiger_value(lead, 0.95)));
  }
  EXPECT_NEAR(front.back()[1], 0, 1e-3);  // The tiger can be avoided altogether.
}

TEST(Ols, SavesBackupsByReuse) {
  const Solved with("mo-tiger", "ols");
  const Solved without("mo-tiger", "ols:reuse=off");
  EXPECT_NEAR(with.figure("hypervolume"), 86570.0, 0.05);
  EXPECT_NEAR(without.figure("hypervolume"), 86570.0, 0.05);
  EXPECT_LT(with.bracket().backups, without.bracket().backups);
}

TEST(Ols, FindsOnlyTheConvexPartOfDeepSeaTreasure) {
  const Solved concave("deep-sea-treasure", "ols");
  EXPECT_EQ(concave.front(), (Vectors{{124, -19}, {1, -1}}));
  EXPECT_EQ(concave.figure("hypervolume"), 762);
  EXPECT_NEAR(concave.figure("expected_utility"), 53.6489, 1e-4);
  EXPECT_EQ(Solved("deep-sea-treasure:variant=convex", "ols").front().size(), 9);
  const Solved discounted("deep-sea-treasure:variant=convex,discount=0.99", "ols");
  EXPECT_EQ(discounted.front().size(), 10);
  EXPECT_NEAR(discounted.figure("hypervolume"), 360.401, 1e-3);
}

TEST(Ols, ReachesRockSamplesKnownValue) {
  // Half of the value of the problem with one objective.
  EXPECT_NEAR(Solved("mo-rocksample", "ols:epsilon=0.5").bracket().lower, 5.0775, 1e-3);
}

TEST(HypervolumeSearch, FindsTheWholeConcaveFront) {
  const Solved solved("deep-sea-treasure", "hypervolume", "100000sims");
  EXPECT_EQ(solved.front().size(), 10);
  EXPECT_EQ(solved.figure("hypervolume"), 1155);
}

TEST(HypervolumeSearch, ReachesATargetThatNoWeightsSelect) {
  Agent agent("deep-sea-treasure", "hypervolume:target=16/-9");
  const EpisodeResult result = agent.start("5000sims").play();
  EXPECT_THAT(result.measures,
              ElementsAre(std::pair("time_return", -9), std::pair("treasure_return", 16)));
}

// An archive of single returns would hold runs of lucky doors, far beyond the true front.
TEST(HypervolumeSearch, DoesNotMistakeLuckForValue) {
  for (const auto& value : Solved("mo-tiger", "hypervolume", "3000sims").front()) {
    EXPECT_LT(value[0] + value[1], 19.3714);
  }
}

TEST(WeightedSum, AnyPlannerFollowsTheWeights) {
  for (const auto* solver : {"pomcp", "despot:scenarios=1", "pareto-ucb", "hypervolume"}) {
    const auto treasure = [&](const std::string& weights) {
      Agent agent("deep-sea-treasure:weights=" + weights, solver);
      return agent.start("3000sims").play().measures.at("treasure_return");
    };
    EXPECT_EQ(treasure("0.05/0.95"), 1) << solver;
    EXPECT_EQ(treasure("0.9/0.1"), 124) << solver;
  }
}

TEST(WeightedSum, IsTheReturnOfAnEpisode) {
  Agent agent("mo-tiger:objectives=3,weights=0.5/0.3/0.2", "random");
  const EpisodeResult result = agent.start("1sims").play();
  const Measures& parts = result.measures;
  EXPECT_LT(parts.at("tiger_return"), 0);
  EXPECT_NEAR(result.discounted_return,
              (0.5 * parts.at("treasure_return")) + (0.3 * parts.at("tiger_return")) +
                  (0.2 * parts.at("listening_return")),
              1e-3);
}

TEST(WeightedSum, RefusesWhatDoesNotFit) {
  const auto refuses = [](const char* domain, const char* solver, const char* cause) {
    EXPECT_THAT([&] { Agent(domain, solver); }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  };
  refuses("mo-tiger:weights=0.2/0.3/0.5", "random", "2 numbers, written treasure/cost");
  refuses("mo-tiger:weights=half/half", "random", "2 numbers");
  refuses("mo-tiger:weights=1/2", "random", "sum to 1");
  refuses("mo-tiger:weights=1.5/-0.5", "random", "0 or more");
  refuses("mo-tiger", "hypervolume:target=3", "target must be 2 numbers");
  for (const auto* solver : {"ols", "pareto-ucb", "hypervolume"}) {
    refuses("tiger", solver, "needs several objectives");
  }
}

}  // namespace
}  // namespace fogbench
