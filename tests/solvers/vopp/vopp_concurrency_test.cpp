#include <gtest/gtest.h>

#include "solvers/agent.hpp"

namespace fogbench {
namespace {

TEST(VoppConcurrency, TheTreeIsTheSameOnAnyNumberOfThreads) {
  for (const char* domain : {"mars:size=6,rocks=4", "tag"}) {
    const auto decide = [&](int threads) {
      return Agent(domain, "vopp:depth=8", threads).start("20000sims").decide();
    };
    const Decision serial = decide(1);
    const Decision shared = decide(3);
    EXPECT_EQ(shared.effort.nodes, serial.effort.nodes);
    EXPECT_TRUE(
        std::ranges::equal(shared.root, serial.root, {}, &ActionValue::value, &ActionValue::value));
  }
}

}  // namespace
}  // namespace fogbench
