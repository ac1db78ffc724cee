// Graphs of beliefs and, in a build with LibTorch, the networks.

#include <gmock/gmock.h>

#include <boost/random/normal_distribution.hpp>
#include <numeric>

#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/learnt/guidance/brain.hpp"
#include "fogbench/solvers/learnt/guidance/graph.hpp"
#include "fogbench/solvers/learnt/ppo/runner.hpp"

namespace fogbench::learnt {
namespace {

constexpr std::size_t kFirstCheck = 5;
constexpr std::size_t kParticles = 20;

// Of RockSample's start, with rock i good in `goods[i]` of the particles.
Graphs rock_graph(const Model& model, const std::vector<std::size_t>& goods) {
  Crowd crowd(model, kParticles);
  for (std::size_t lane = 0; lane < kParticles; ++lane) {
    Cell& good = crowd.states.view().at(2, lane) = 0;
    for (std::size_t rock = 0; rock < goods.size(); ++rock) {
      good |= lane < goods[rock] ? 1U << (kFirstCheck + rock) : 0;
    }
  }
  Graphs graph;
  GraphReader(model, kParticles).append(crowd.states.view(), crowd.histories.view(), graph);
  return graph;
}

TEST(Graph, OfRockSampleHasItsActionsRocksAndLikelyFacts) {
  // From 0:2, one rock lies north-east and one due east. West and sampling are not legal.
  const Graphs graph = rock_graph(*Domain("rocksample:size=5,layout=1:4/3:2").model(), {10, 1});
  EXPECT_THAT(graph.actions, testing::UnorderedElementsAre(0, 1, 2, 5, 6, -1, -1, -1));
  // Two checks, three moves toward a rock, and one fact; each both ways.
  EXPECT_EQ(graph.senders.size(), 12);
}

TEST(Graph, OfBlocksWorldHasAFactForEachPairInATower) {
  const auto model = Domain("blocks-world:blocks=3,goal=unstack").model();
  constexpr Cell kFloor = 20;
  Row state(model->info().state_width);
  state[0] = 1U | (2U << 8) | (kFloor << 16);  // a on b on c.
  Graphs graph;
  GraphReader(*model, 1).append(repeated(state), {}, graph);
  // One action, a to the floor; three blocks; two facts of `on`, and three of `above`.
  EXPECT_EQ(std::ranges::count(graph.actions, 9), 1);
  EXPECT_EQ(std::ranges::count(graph.actions, -1), 8);
  EXPECT_EQ(graph.senders.size(), 2 * (1 + (2 * 5)));
}

class Networks : public testing::Test {
 public:
  void SetUp() override {
    if (!has_networks()) GTEST_SKIP() << "this build is without FOGBENCH_TORCH";
  }

  static std::vector<float> shaken(std::vector<float> numbers, float deviation, int seed) {
    StreamEngine engine((Stream(seed)));
    for (float& number : numbers)
      number += boost::random::normal_distribution<float>(0, deviation)(engine);
    return numbers;
  }

  static Brain random_brain(const std::string& method, const Model& model) {
    Options options = Registry<MethodEntry>::configure(method + ":width=8,particles=20").options;
    Brain brain = Brain::untrained(method, model, options, 1);
    brain.network->set_weights(shaken(brain.network->weights(), 0.1F, 1));
    return brain;
  }

  // Along a few random directions, by central differences.
  static void expect_true_slopes(Network& network, const std::function<Gradient()>& gradient) {
    constexpr float kStep = 2e-4F;
    const std::vector<float> weights = network.weights();
    const std::vector<float> slopes = gradient().slopes;
    const double length =
        std::sqrt(std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0));
    ASSERT_GT(length, 0.01);
    for (int seed = 2; seed < 6; ++seed) {
      const std::vector<float> direction = shaken(std::vector<float>(weights.size()), 1, seed);
      const auto loss_at = [&](float distance) {
        std::vector<float> moved = weights;
        for (std::size_t index = 0; index < moved.size(); ++index)
          moved[index] += distance * direction[index];
        network.set_weights(moved);
        return gradient().loss;
      };
      EXPECT_NEAR((loss_at(kStep) - loss_at(-kStep)) / (2 * kStep),
                  std::inner_product(slopes.begin(), slopes.end(), direction.begin(), 0.0),
                  0.03 * length);
    }
  }
};

TEST_F(Networks, RenumberingRocksPermutesThePolicyAndKeepsTheValue) {
  const auto one = Domain("rocksample:size=9,layout=1:7/3:2/8:8/0:4").model();
  const auto other = Domain("rocksample:size=9,layout=8:8/1:7/0:4/3:2").model();
  const Brain brain = random_brain("gammazero", *one);
  Appraisal first;
  Appraisal second;
  brain.appraise(rock_graph(*one, {3, 10, 19, 0}), 9, first);
  brain.appraise(rock_graph(*other, {19, 3, 0, 10}), 9, second);
  EXPECT_NEAR(first.values[0], second.values[0], 1e-4);
  for (std::size_t action = 0; const std::size_t renumbered : {0, 1, 2, 3, 4, 6, 8, 5, 7}) {
    EXPECT_NEAR(first.logits[action++], second.logits[renumbered], 1e-4);
  }
  EXPECT_GT(std::abs(first.logits[5] - first.logits[6]), 1e-2);
}

TEST_F(Networks, ABatchOfGraphsGivesWhatEachGivesAlone) {
  const auto small = Domain("rocksample:size=5,rocks=2").model();
  const auto large = Domain("rocksample:size=9,rocks=3").model();
  const Brain brain = random_brain("gammazero", *small);
  Graphs both = rock_graph(*small, {5, 20});
  append(rock_graph(*large, {10, 0, 15}), both);
  Appraisal together;
  Appraisal alone;
  brain.appraise(both, 8, together);
  brain.appraise(rock_graph(*large, {10, 0, 15}), 8, alone);
  EXPECT_NEAR(together.values[1], alone.values[0], 1e-4);
  EXPECT_THAT(std::vector(together.logits.begin() + 8, together.logits.end()),
              testing::Pointwise(testing::FloatNear(1e-4F), alone.logits));
}

TEST_F(Networks, AppraisersSlopesMatchFiniteDifferences) {
  const auto model = Domain("rocksample:size=5,layout=1:4/3:2").model();
  for (const char* const method : {"betazero", "gammazero"}) {
    const Brain brain = random_brain(method, *model);
    const Crowd crowd(*model, kParticles);
    Lessons lessons{{}, {0.2F, 0.5F, 0, -1, -1, 0.3F, 0}, {1.5F}};
    brain.reader (*model)(crowd.states.view(), crowd.histories.view(), lessons.beliefs);
    expect_true_slopes(*brain.network, [&] { return brain.network->gradient(lessons, 0.5); });
  }
}

TEST_F(Networks, PposSlopesMatchFiniteDifferences) {
  const auto model = Domain("rocksample:size=3,rocks=2").model();
  Agent agent = Agent::untrained(
      *model, Registry<MethodEntry>::configure("ppo:agent=discrepancy,width=8").options, 1);
  agent.network->set_weights(shaken(agent.network->weights(), 0.2F, 1));
  agent.return_scale = 10;
  Runner runner(*model, agent,
                {.lanes_each = 4, .steps = 12, .discount = 0.9F, .lambdas = {0.1F, 0.9F}},
                Stream(1));
  runner.play();
  runner.play();
  runner.assess();
  // Replayed from its stored memories, each action has its old chance, and advantages average 0.
  EXPECT_NEAR(agent.network->gradient(runner.minibatch(0), {}).parts.policy, 0, 1e-5);
  expect_true_slopes(*agent.network,
                     [&] { return agent.network->gradient(runner.minibatch(0), {0.1, 0.5}); });
}

}  // namespace
}  // namespace fogbench::learnt
