// Choosing an action at a node, and backing up returns that all threads send to the same node.

#include "fogbench/solvers/online/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/online/climber.hpp"

namespace fogbench {
namespace {

constexpr float kExploration = 20;

std::uint32_t plain_choice(const Arms& arms, std::uint32_t visits) {
  const double log_visits = std::log(visits + 1.0);
  std::uint32_t best = 0;
  double best_score = -HUGE_VAL;
  for (std::uint32_t action = 0; action < arms.count; ++action) {
    const double score =
        arms.tallies[action].mean + (kExploration * std::sqrt(log_visits / arms.started[action]));
    if (score > best_score) {
      best_score = score;
      best = action;
    }
  }
  return best;
}

void select_actions(benchmark::State& state, bool plain, std::size_t actions, std::size_t nodes) {
  std::vector<std::uint32_t> started((nodes * actions) + kWidestLanes);
  std::vector<Tally> tallies(started.size());
  for (std::size_t arm = 0; arm < started.size(); ++arm) {
    started[arm] = 1 + (Stream(arm).bits() % 50);
    tallies[arm] = {static_cast<float>(10 * Stream(arm).unit()), started[arm]};
  }
  const ExplorationScales bonus(kExploration);
  constexpr std::size_t kChoices = 1024;
  for (std::uint64_t turn = 0; state.KeepRunning();) {
    for (std::size_t choice = 0; choice < kChoices; ++choice) {
      const std::uint64_t random = Stream(++turn).bits();
      const std::size_t first = (random % nodes) * actions;
      const Arms arms{&started[first], &tallies[first], actions};
      const std::uint32_t visits = 500 + (turn % 512);
      benchmark::DoNotOptimize(plain ? plain_choice(arms, visits)
                                     : choose_arm(arms, visits, bonus(visits), random));
    }
  }
  count_work(state, kChoices, actions * (sizeof(Tally) + sizeof(std::uint32_t)));
}

constexpr std::size_t kNodeActions = 4;
constexpr std::size_t kWave = 64;
constexpr std::size_t kWaves = 1024;
constexpr std::size_t kWavesPerMerge = 8;

template <Sharing S>
void back_up(benchmark::State& state, int threads, bool deferred) {
  const Row all = {(1U << kNodeActions) - 1};
  Tree tree(1 << 20, kNodeActions, 0);
  std::deque<Climber<S>> climbers;
  for (int thread = 0; thread < threads; ++thread) climbers.emplace_back(tree, ClimbSettings());
  Team team(threads);
  while (state.KeepRunning()) {
    tree.restart({repeated(all), repeated(all)});
    team.run(threads, [&](std::size_t index, int /*member*/) {
      for (std::size_t wave = 1; wave <= kWaves; ++wave) {
        for (Cell lane = 0; lane < kWave; ++lane) {
          climbers[index].record({tree.root(), lane % Cell{kNodeActions}, deferred, true},
                                 static_cast<float>(lane));
        }
        if (wave % kWavesPerMerge == 0) climbers[index].merge();
      }
    });
  }
  count_work(state, threads * kWaves * kWave, sizeof(Tally));
}

void back_up_under_mutex(benchmark::State& state, int threads) {
  std::mutex mutex;
  std::array<std::pair<double, double>, kNodeActions> means{};
  Team team(threads);
  while (state.KeepRunning()) {
    team.run(threads, [&](std::size_t /*index*/, int /*member*/) {
      for (std::size_t lane = 0; lane < kWaves * kWave; ++lane) {
        const std::scoped_lock lock(mutex);
        auto& [mean, count] = means[lane % kNodeActions];
        mean += (static_cast<double>(lane % kWave) - mean) / ++count;
      }
    });
    benchmark::DoNotOptimize(means);
  }
  count_work(state, threads * kWaves * kWave, sizeof(means[0]));
}

void add_tree_family() {
  for (const std::size_t actions : {5, 16, 100, 625}) {
    for (const std::size_t arms : {2'000, 200'000, 20'000'000}) {
      for (const bool plain : {false, true}) {
        add_benchmark(fmt::format("select/{}-actions/{}/nodes:{}", actions,
                                  plain ? "plain" : "lanes", arms / actions),
                      [=](auto& state) { select_actions(state, plain, actions, arms / actions); });
      }
    }
  }
  for (const int threads : thread_counts()) {
    const auto name = [&](const char* scheme) {
      return fmt::format("backup/{}/threads:{}", scheme, threads);
    };
    add_benchmark(name("delta/lanes"),
                  [=](auto& state) { back_up<Sharing::kLockFree>(state, threads, true); });
    add_benchmark(name("swap/lanes"),
                  [=](auto& state) { back_up<Sharing::kLockFree>(state, threads, false); });
    add_benchmark(name("spin-lock/lanes"),
                  [=](auto& state) { back_up<Sharing::kLocked>(state, threads, false); });
    add_benchmark(name("mutex/plain"), [=](auto& state) { back_up_under_mutex(state, threads); });
  }
}

const Registered<MicroEntry> kTree({{.name = "tree", .summary = "Search trees"}, add_tree_family});

}  // namespace
}  // namespace fogbench
