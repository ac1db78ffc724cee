#include <gtest/gtest.h>

#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

TEST(RuleLearnerConcurrency, ThreadsChangeNothing) {
  for (const auto& [method, domain] :
       {std::pair("relational:generations=3,policies=40,episodes=8", "blocks-world:blocks=3"),
        std::pair("macros:episodes=6,teacher=random:policy=preferred,conditions=2",
                  "rocksample:size=4,rocks=2")}) {
    const auto learnt = [method, domain](int threads) {
      Domain played(domain);
      auto choice = Registry<MethodEntry>::configure(method);
      return choice.entry->learn(played, choice.options, {.threads = threads}).saved;
    };
    EXPECT_EQ(learnt(1), learnt(3));
  }
}

}  // namespace
}  // namespace fogbench
