#include <gtest/gtest.h>

#include <deque>
#include <latch>
#include <thread>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/online/climber.hpp"
#include "names.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

constexpr int kThreads = 64;

// Every thread takes waves two levels down a tree of three actions and five observations.
template <Sharing S>
void expect_visits_to_add_up(std::uint32_t longest_lease) {
  constexpr std::size_t kWaves = 150;
  constexpr std::size_t kWidth = 10;
  const Row all = {0b111};
  const Offer offer{repeated(all), repeated(all)};
  Tree tree(16 << 20, 3, 0);
  tree.restart(offer);
  std::deque<Climber<S>> climbers;
  std::latch gate(kThreads);
  const auto climb = [&](Climber<S>& climber, Stream stream) {
    climber.restart();
    gate.arrive_and_wait();
    for (std::size_t wave = 0; wave < kWaves; ++wave) {
      std::array<Choice, kWidth> upper;
      std::array<Choice, kWidth> lower;
      Row nodes(kWidth, tree.root());
      climber.choose(nodes, stream.child(wave), upper.data());
      for (Cell lane = 0; lane < kWidth; ++lane) {
        nodes[lane] = climber.find_or_add(upper[lane], lane % 5, offer);
      }
      climber.choose(nodes, stream.child(wave), lower.data());
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        climber.record(lower[lane], -50);
        climber.record(upper[lane], lane % 2 == 0 ? -99 : -101);
      }
      if (wave % 4 == 0) climber.merge();
      std::this_thread::yield();  // Two cores would otherwise run the threads one after another.
    }
    climber.merge();
  };
  {
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < kThreads; ++thread) {
      climbers.emplace_back(tree, ClimbSettings{.exploration = 30, .longest_lease = longest_lease});
      threads.emplace_back(climb, std::ref(climbers.back()), Stream(thread));
    }
  }

  std::uint64_t visits = 0;
  double sum = 0;
  for (Cell action = 0; action < 3; ++action) {
    const Tally tally = tree.node(tree.root()).tallies()[action];
    std::uint64_t below = 0;
    for (Cell observation = 0; observation < 5; ++observation) {
      const Node child =
          tree.node(climbers[0].find({tree.root(), action, false, true}, observation));
      for (Cell next = 0; next < 3; ++next) below += child.tallies()[next].count;
    }
    EXPECT_EQ(below, tally.count);
    visits += tally.count;
    sum += double{tally.mean} * tally.count;
  }
  EXPECT_EQ(visits, kThreads * kWaves * kWidth);
  EXPECT_NEAR(sum / static_cast<double>(visits), -100, 0.01);
  Effort effort;
  for (const Climber<S>& climber : climbers) effort += climber.effort();
  EXPECT_EQ(effort.nodes, 3 * 5);
}

TEST(TreeConcurrency, VisitsAddUpWithAtomicsAlone) {
  expect_visits_to_add_up<Sharing::kLockFree>(1);
}
TEST(TreeConcurrency, VisitsAddUpWithLeases) { expect_visits_to_add_up<Sharing::kLockFree>(64); }
TEST(TreeConcurrency, VisitsAddUpWithLocks) { expect_visits_to_add_up<Sharing::kLocked>(1); }

class PomcpConcurrency : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(All, PomcpConcurrency,
                         testing::Values("pomcp", "pomcp:memory=1", "pomcp:parallel=root",
                                         "pomcp:parallel=locked"),
                         test_name);

TEST_P(PomcpConcurrency, LosesNoSimulation) {
  for (const int threads : {2, GetParam().ends_with("memory=1") ? 8 : kThreads}) {
    Agent agent("tag", GetParam(), threads);
    const Decision decision = agent.start("40000sims").decide();
    EXPECT_EQ(decision.effort.simulations, 40'000);
    EXPECT_EQ(root_visits(decision), 40'000);
    const Decision timed = agent.start("5ms").decide();
    EXPECT_EQ(root_visits(timed), timed.effort.simulations);
    EXPECT_LE(timed.threads_used, threads);
  }
}

TEST(SchemeConcurrency, RootParallelSearchIsTheSameOnThreadsOrInTurn) {
  const Decision threaded =
      Agent("rocksample", "pomcp:parallel=root", 4).start("9000sims").decide();
  const Decision in_turn =
      Agent("rocksample", "pomcp:parallel=root,interleave=4").start("9000sims").decide();
  ASSERT_EQ(threaded.root.size(), in_turn.root.size());
  for (std::size_t index = 0; index < threaded.root.size(); ++index) {
    EXPECT_EQ(threaded.root[index].visits, in_turn.root[index].visits);
    EXPECT_EQ(threaded.root[index].value, in_turn.root[index].value);
  }
}

TEST(SchemeConcurrency, LeafParallelSearchRollsOutOnceForEachThread) {
  const Decision decision =
      Agent("rocksample", "pomcp:parallel=leaf", 4).start("4000sims").decide();
  EXPECT_EQ(decision.effort.simulations, 4000);
  EXPECT_EQ(root_visits(decision), 1000);
}

TEST(TeamConcurrency, RunsEachTaskOnceAndPassesOnAnException) {
  Team team(8);
  std::vector<int> runs(5000);
  std::vector<int> by_member(8);
  team.run(runs.size(), [&](std::size_t task, int member) {
    ++runs[task];
    ++by_member.at(member);
  });
  EXPECT_EQ(runs, std::vector<int>(5000, 1));
  EXPECT_THROW(team.run(100, [&](std::size_t task, int) { ++runs.at(task == 60 ? 5000 : task); }),
               std::out_of_range);
}

}  // namespace
}  // namespace fogbench
