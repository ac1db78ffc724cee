#include "fogbench/bench/report/comparisons.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {
namespace {

constexpr std::uint32_t kEpisodes = 40;

// Solvers that differ by `step` from one to the next. Worlds differ far more, and luck is skewed.
Json compared(int solvers, double step, Stream stream) {
  Json cells;
  std::vector<Returns> returns(solvers);
  for (int solver = 0; solver < solvers; ++solver) {
    for (std::uint32_t episode = 0; episode < kEpisodes; ++episode) {
      const Stream world = stream.child(episode);
      returns[solver].episodes.push_back(episode);
      returns[solver].values.push_back((100 * world.unit()) + (step * solver) +
                                       std::log1p(-world.child(solver).unit()));
    }
    cells.push_back({{"id", solver},
                     {"domain_label", "maze"},
                     {"solver_label", std::to_string(solver)},
                     {"budget", "1ms"},
                     {"threads", 1},
                     {"unlike_cpus", false},
                     {"mean", estimate_mean(returns[solver].values).value},
                     {"resolved", {{"domain", "maze"}, {"horizon", 9}}}});
  }
  return compare(cells, returns, "");
}

TEST(Comparisons, PairOnlyTheEpisodesThatBothHave) {
  EXPECT_THAT(paired_differences({{0, 2, 3, 7}, {1, 2, 3, 4}}, {{1, 2, 7, 8}, {10, 20, 30, 40}}),
              testing::ElementsAre(-18, -26));
}

TEST(Comparisons, FindWhatUnpairedIntervalsWouldHide) {
  const Json found = compared(3, 2, Stream(1));
  ASSERT_EQ(found["comparisons"].size(), 3);
  for (const Json& pair : found["comparisons"]) {
    const int truth = 2 * (pair["cell"].get<int>() - pair["against_cell"].get<int>());
    EXPECT_EQ(pair["differs"], true);
    EXPECT_LT(pair["ci95_low"], truth);
    EXPECT_GT(pair["ci95_high"], truth);
  }
}

TEST(Comparisons, RarelyTellEqualSolversApartEvenAgainstTheLuckiest) {
  constexpr int kTrials = 1000;
  int corrected = 0;
  int uncorrected = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Json pairs = compared(6, 0, Stream(trial))["comparisons"];
    corrected +=
        std::ranges::any_of(pairs, [](const Json& pair) { return pair["differs"] == true; });
    uncorrected += std::ranges::any_of(pairs, [](const Json& pair) { return pair["p"] < 0.05; });
  }
  EXPECT_LE(corrected, 0.05 * kTrials);
  EXPECT_GT(uncorrected, 0.15 * kTrials);
}

}  // namespace
}  // namespace fogbench
