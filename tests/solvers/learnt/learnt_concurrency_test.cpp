#include <gtest/gtest.h>

#include "solvers/agent.hpp"

namespace fogbench {
namespace {

TEST(GuidedSearchConcurrency, TreesOnThreadsGiveWhatTheyGiveInTurn) {
  Agent threaded("lightdark", "unguided:depth=10", 3);
  Agent in_turn("lightdark", "unguided:depth=10,interleave=3");
  const Decision one = threaded.start("300sims").decide();
  const Decision other = in_turn.start("300sims").decide();
  EXPECT_EQ(root_visits(one), 300);
  ASSERT_EQ(one.root.size(), other.root.size());
  for (std::size_t index = 0; index < one.root.size(); ++index) {
    EXPECT_EQ(one.root[index].value, other.root[index].value);
  }
}

}  // namespace
}  // namespace fogbench
