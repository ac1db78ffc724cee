#include <gtest/gtest.h>

#include "solvers/online/tiny_models.hpp"

namespace fogbench {
namespace {

TEST(WideningConcurrency, NoSchemeLosesAReturnOrTheBestAction) {
  const auto model = make_model(HiddenSign());
  for (const std::string planner : {"pomcpow", "pft-dpw"}) {
    for (const char* const scheme : {"tree", "locked", "root"}) {
      const Decision decision = first_decision(
          *model, planner + ":k_observation=6,exploration=2,memory=64,parallel=" + scheme,
          "12000sims", 2, 3);
      std::uint64_t visits = 0;
      for (const ActionValue& action : decision.root) visits += action.visits;
      EXPECT_EQ(visits, 12000) << planner << ' ' << scheme;
      EXPECT_EQ(decision.action, Row{HiddenSign::kPeek}) << planner << ' ' << scheme;
    }
  }
}

}  // namespace
}  // namespace fogbench
