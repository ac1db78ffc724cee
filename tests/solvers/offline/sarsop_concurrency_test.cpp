#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabular_model.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/team.hpp"
#include "solvers/offline/solving.hpp"

namespace fogbench::samples {
namespace {

TEST(SarsopConcurrency, ThreadsDoNotChangeTheResult) {
  const auto model = make_tabular_model(random_table(3, 6, 3, 3, 0.95, 2));
  constexpr std::string_view kSolver = "sarsop:trials=16,budget=1500steps,precision=0";
  const Solution alone = solve(*model, kSolver);
  const Solution shared = solve(*model, kSolver, {.threads = 4});
  EXPECT_EQ(shared.bracket.lower, alone.bracket.lower);
  EXPECT_EQ(shared.bracket.upper, alone.bracket.upper);
  EXPECT_TRUE(shared.policy == alone.policy);
}

TEST(SarsopConcurrency, TrialsThatShareNodesStillConverge) {
  const Bracket bracket = solve(*make_tabular_model(read(kTiger)),
                                "sarsop:budget=1e5steps,precision=0.01", {.threads = 2})
                              .bracket;
  EXPECT_THAT(kTigerValue - bracket.lower, testing::DoubleNear(0.005, 0.005001));
  EXPECT_THAT(bracket.upper - kTigerValue, testing::DoubleNear(0.005, 0.005001));
}

TEST(TabulationConcurrency, ThreadsShareOneFirstUse) {
  const auto model = Domain("tiger").model();
  std::array<double, 8> bounds{};
  Team(4).run(bounds.size(), [&](std::size_t index, int /*member*/) {
    bounds[index] =
        model->tabulation().at_start(index % 2 == 0 ? TabularBound::kFib : TabularBound::kBlind);
  });
  for (std::size_t index = 0; index < bounds.size(); ++index)
    EXPECT_NEAR(bounds[index], index % 2 == 0 ? 87.17949 : -20, 1e-5);
}

}  // namespace
}  // namespace fogbench::samples
