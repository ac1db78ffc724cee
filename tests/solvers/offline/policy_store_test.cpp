#include "fogbench/solvers/offline/policy_store.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fogbench {
namespace {

TEST(PolicyStore, GivesOneProcessWhatAnotherFound) {
  const AlphaPolicy first{{{{0, {1, 2}}, {2, {-3, 0.1}}}, {{1, {5}}}}};
  const AlphaPolicy second{{{{1, {7, 8}}}}};
  share_policies_with_children();
  const pid_t child = fork();
  if (child == 0) _exit(stored_policy(1, [&] { return AlphaPolicy(first); }) == first ? 0 : 1);
  int status = 1;
  waitpid(child, &status, 0);
  ASSERT_EQ(status, 0);
  for (const auto& [key, expected] : {std::pair{2, second}, {1, first}}) {
    EXPECT_TRUE(stored_policy(key, [&] { return AlphaPolicy(second); }) == expected);
  }
}

}  // namespace
}  // namespace fogbench
