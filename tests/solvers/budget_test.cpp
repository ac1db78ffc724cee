#include "fogbench/solvers/budget.hpp"

#include <gtest/gtest.h>

#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

TEST(Budget, ReadsEachUnit) {
  EXPECT_EQ(Budget::parse("10ms"), (Budget{Budget::Kind::kSeconds, 0.01}));
  EXPECT_EQ(Budget::parse("100 µs"), (Budget{Budget::Kind::kSeconds, 1e-4}));
  EXPECT_EQ(Budget::parse("2min"), (Budget{Budget::Kind::kSeconds, 120}));
  EXPECT_EQ(Budget::parse("65536sims"), (Budget{Budget::Kind::kSimulations, 65536}));
  EXPECT_EQ(Budget::parse("1e6steps"), (Budget{Budget::Kind::kSteps, 1e6}));
}

TEST(Budget, HasOneSpelling) {
  EXPECT_EQ(Budget::parse("0.01s").text(), "10ms");
  EXPECT_EQ(Budget::parse("0.3ms").text(), "300us");
  EXPECT_EQ(Budget::parse("1500ms").text(), "1.5s");
  EXPECT_EQ(Budget::parse("1e6sims").text(), "1000000sims");
}

TEST(Budget, RefusesWhatIsNotABudget) {
  for (const char* text :
       {"", "10", "ms", "-1ms", "0s", "nans", "infs", "1.5sims", "0steps", "1e10sims", "10 days"}) {
    EXPECT_THROW(Budget::parse(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace fogbench
