#include <gmock/gmock.h>

#include <string>

#include "first_search.hpp"
#include "fogbench/domains/rules_model.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::scenario {
namespace {

// Listen twice, then open a door if the two hearings agree and listen again if not.
constexpr double kTigerInThreeSteps =
    -1.95 + (0.9025 * ((0.7225 * 10) - (0.0225 * 100) - (0.255 * 1)));

// A hidden face of a die. Waiting pays the wage, and a guess ends the episode and pays 1 if right.
struct Die {
  int faces = 2;
  float wage = 0;
  bool shows_face = false;  // In the visible part, after the first step.
  bool zero_ends = false;   // Waiting ends the episode if the face is 0.
  float log_likelihood_of_all = 0;
  bool gives_range = true;

  struct State {
    std::int32_t visible;
    std::int32_t face;
  };
  struct Wait {
    static constexpr std::string_view kName = "wait";
  };
  using Policies = std::tuple<Wait>;

  [[nodiscard]] Facts facts() const {
    Facts facts{.discount = 0.5, .action_count = faces + 1, .observation_count = 1};
    if (gives_range) facts.rewards = RewardRange{0, std::max(wage, 1.0F)};
    return facts;
  }
  State initial(Draws<>& draw) const { return {0, draw.choice(faces)}; }
  Outcome<> step(State& state, std::int32_t action, Draws<>& /*draw*/) const {
    if (action < faces) return {0, action == state.face ? 1.0F : 0.0F, true};
    if (shows_face) state.visible = state.face + 1;
    return {0, wage, zero_ends && state.face == 0};
  }
  [[nodiscard]] float log_likelihood(const State&, std::int32_t, std::int32_t) const {
    return log_likelihood_of_all;
  }
  static std::int32_t bin(const State& state) { return state.face; }
  [[nodiscard]] Bits<Scalar> candidates(Wait, std::int32_t, Nothing<>) const {
    return Bits<Scalar>::only(faces);
  }
};

class ScenarioPlanner : public testing::TestWithParam<std::string> {
 protected:
  // The planner with this many scenarios or particles.
  static std::string with(int size, const std::string& options = "stop=closed") {
    const std::string count = std::to_string(size);
    return GetParam() + ":" + options +
           (GetParam() == "despot" ? ",scenarios=" + count
                                   : ",particles=" + count + ",most_particles=" + count);
  }

  std::shared_ptr<const Model> tiger = Domain("tiger").model();
};

INSTANTIATE_TEST_SUITE_P(Both, ScenarioPlanner, testing::Values("despot", "adaops"),
                         [](const auto& planner) { return planner.param; });

TEST_P(ScenarioPlanner, BoundsBracketTigersValueAndTighten) {
  constexpr double kOptimal = 19.3714;
  for (const std::string bounds : {"lower=listen,upper=fib", "lower=blind,upper=qmdp",
                                   "lower=preferred,upper=mdp", "lower=trivial,upper=trivial"}) {
    const Interval first = first_search(*tiger, with(2000, bounds), "1sims", 500).bounds;
    const Interval later = first_search(*tiger, with(2000, bounds), "150sims", 500).bounds;
    EXPECT_GT(later.lower, first.lower) << bounds;
    EXPECT_LT(later.lower, kOptimal) << bounds;
    EXPECT_GT(later.upper, kOptimal) << bounds;
    EXPECT_LT(later.upper, first.upper) << bounds;
  }
}

TEST_P(ScenarioPlanner, ConvergesToTigersValueOverThreeSteps) {
  const auto [decision, bounds] =
      first_search(*tiger, with(30000, "stop=closed,lower=trivial,upper=trivial"), "99sims", 3);
  EXPECT_EQ(decision.stop_reason, StopReason::kConverged);
  EXPECT_NEAR(bounds.lower, kTigerInThreeSteps, 0.35);
  EXPECT_NEAR(bounds.upper, bounds.lower, 1e-4);
  EXPECT_EQ(tiger->action_name(decision.action), "listen");
}

TEST_P(ScenarioPlanner, StoppingOnceDecidedKeepsTheAction) {
  const Decision early = first_search(*tiger, with(200, "stop=decided"), "9999sims", 6).decision;
  const Decision late = first_search(*tiger, with(200), "9999sims", 6).decision;
  EXPECT_EQ(early.action, late.action);
  EXPECT_LT(early.effort.nodes, late.effort.nodes);
}

TEST_P(ScenarioPlanner, EqualRootBoundsStillGiveAnAction) {
  const auto [decision, bounds] =
      first_search(*make_model(Die{.wage = 1}), with(50, "lower=wait"), "100sims", 4);
  EXPECT_EQ(decision.effort.nodes, 1);
  EXPECT_EQ(decision.action, Row{2});
  EXPECT_FLOAT_EQ(bounds.upper, bounds.lower);
}

TEST_P(ScenarioPlanner, RolloutsEndAtTheHorizonWhateverTheTreesDepth) {
  const auto model = make_model(Die{.wage = 8});
  const auto value = [&](const std::string& options, int steps_left) {
    return first_search(*model, with(16, options), "99sims", steps_left).bounds.lower;
  };
  EXPECT_FLOAT_EQ(value("lower=wait", 1), 8);
  EXPECT_FLOAT_EQ(value("lower=wait", 3), 8 + 4 + 2);
  EXPECT_FLOAT_EQ(value("lower=wait,depth=1", 4), 8 + 4 + 2 + 1);
  EXPECT_FLOAT_EQ(value("lower=wait,depth=1,rollout_depth=2", 4), 8 + 4);
}

TEST_P(ScenarioPlanner, EndedParticlesKeepTheirRewardAndLeaveTheRestUnscaled) {
  // After one wage, half have ended and the others are known to show 1.
  const auto model = make_model(Die{.wage = 0.5, .zero_ends = true});
  EXPECT_NEAR(first_search(*model, with(4000), "99sims", 2).bounds.lower, 0.5 + (0.5 * 0.5), 0.02);
}

TEST_P(ScenarioPlanner, EveryParticleMayEnd) {
  const auto model = make_model(Die{.faces = 1, .zero_ends = true});
  EXPECT_FLOAT_EQ(first_search(*model, with(16), "99sims", 9).bounds.upper, 1);
}

TEST_P(ScenarioPlanner, TheVisiblePartTellsChildrenApart) {
  const auto [decision, bounds] =
      first_search(*make_model(Die{.faces = 20, .shows_face = true}), with(500), "999sims", 2);
  EXPECT_EQ(decision.action, Row{20});
  EXPECT_NEAR(bounds.lower, 0.5, 1e-5);
}

TEST_P(ScenarioPlanner, ADomainWithNoBoundsAndNoRangeOfRewardsIsSolved) {
  const auto model = make_model(Die{.faces = 4, .shows_face = true, .gives_range = false});
  const Interval bounds = first_search(*model, with(100), "999sims", 3).bounds;
  EXPECT_NEAR(bounds.lower, 0.5, 1e-5);
  EXPECT_NEAR(bounds.upper, 0.5, 1e-5);
  EXPECT_THROW(first_search(*model, with(9, "lower=trivial"), "1sims", 3), UsageError);
}

TEST_P(ScenarioPlanner, DefaultPoliciesDoNotSeeTheHiddenState) {
  const auto model = make_model(Die{.faces = 4});
  const auto wait = [&](const std::string& options) {
    return first_search(*model, with(4000, options), "1sims", 5).decision.root.back().value;
  };
  EXPECT_NEAR(wait("lower=mode"), 0.5 * 0.25, 0.02);
  EXPECT_LT(wait("lower=legal"), (0.5 * 0.25) + 0.02);
}

TEST_P(ScenarioPlanner, KeepsWithinACountedBudget) {
  const auto tag = Domain("tag").model();
  EXPECT_EQ(first_search(*tag, with(100), "37sims", 90).decision.effort.simulations, 37);
  for (const std::uint64_t steps : {1000, 30000}) {
    const Decision decision =
        first_search(*tag, with(500, "lower=eager"), std::to_string(steps) + "steps", 90).decision;
    EXPECT_LE(decision.effort.model_steps, steps);
    EXPECT_EQ(decision.root.size(), 5);
  }
}

TEST_P(ScenarioPlanner, AFullArenaEndsTheSearchAndIsReported) {
  const Decision decision =
      first_search(*Domain("rocksample").model(), with(2000, "memory=1"), "1e6sims", 90).decision;
  EXPECT_EQ(decision.stop_reason, StopReason::kMemory);
  EXPECT_EQ(decision.effort.full_arenas, 1);
}

TEST_P(ScenarioPlanner, RefusesABoundOfTheWrongSide) {
  const auto refusal = [](const char* text) {
    return testing::ThrowsMessage<UsageError>(testing::HasSubstr(text));
  };
  EXPECT_THAT([&] { first_search(*tiger, with(9, "lower=qmdp"), "1sims", 9); },
              refusal("'qmdp' is no lower bound of this domain; it has listen"));
  EXPECT_THAT([&] { first_search(*tiger, with(9, "upper=listen"), "1sims", 9); },
              refusal("'listen' is no upper bound"));
}

TEST(Despot, ChargesLambdaForEachNodeOfThePolicy) {
  // Waiting and then guessing takes the root and four children, and earns 0.5.
  const auto model = make_model(Die{.faces = 4, .shows_face = true});
  const auto search = [&](const std::string& lambda) {
    return first_search(*model, "despot:stop=closed,lower=wait,lambda=" + lambda, "999sims", 2);
  };
  EXPECT_NEAR(search("0.01").bounds.lower, 0.5 - (5 * 0.01), 1e-5);
  // Now only a guess at the root pays for itself, and then not even that.
  EXPECT_LT(search("0.1").decision.action.front(), 4);
  EXPECT_EQ(search("0.5").decision.action, Row{4});
  EXPECT_NEAR(search("0.5").bounds.upper, 0, 1e-5);
}

TEST(Despot, SearchesOnlyTheActionsOfferedAndSpendsItsBudgetOnThose) {
  const auto model = Domain("mars:size=20").model();
  const Decision decision = first_search(*model, "despot", "1e6steps", 90).decision;
  // Each rover has three moves and two checks, and one action is common to the two lists.
  EXPECT_EQ(decision.root.size(), 9U);
  EXPECT_GT(decision.effort.model_steps, 200'000U);
  EXPECT_LE(decision.effort.model_steps, 1'000'000U);
}

TEST(Adaops, SizesTheRootByItsOccupiedBins) {
  const auto particles = [](int faces) {
    const Searched searched = first_search(*make_model(Die{.faces = faces}),
                                           "adaops:particles=30,lower=trivial", "1sims", 9);
    return searched.decision.effort.model_steps / (faces + 1);
  };
  EXPECT_EQ(particles(1), 30);
  EXPECT_EQ(particles(2), 30);
  EXPECT_EQ(particles(10), 136);  // 30 × 8.451 / 1.873, rounded up.
  EXPECT_EQ(particles(30), 300);  // The limit.
}

TEST(Adaops, PacksSiblingsThatAreClose) {
  // The two hearings give beliefs 1.4 apart. Over two steps, each child is expanded once.
  const auto nodes = [](const std::string& options) {
    const std::string planner = "adaops:stop=closed,particles=2000,lower=trivial,upper=trivial,";
    return first_search(*Domain("tiger").model(), planner + options, "99sims", 2)
        .decision.effort.nodes;
  };
  EXPECT_EQ(nodes("packing=1.3"), 3);
  EXPECT_EQ(nodes("packing=1.5"), 2);
  EXPECT_EQ(nodes("packing=0,children=1"), 2);
}

TEST(Adaops, SurvivesLikelihoodsThatUnderflowOrExplainNothing) {
  const auto value = [](float log_likelihood) {
    const auto model = make_model(Die{.wage = 4, .log_likelihood_of_all = log_likelihood});
    return first_search(*model, "adaops:stop=closed,lower=trivial", "99sims", 3).bounds.lower;
  };
  for (const float log_likelihood : {-1e6F, 1e6F, -kInfinity, std::nanf("")}) {
    EXPECT_NEAR(value(log_likelihood), 4 + 2 + 1, 1e-4) << log_likelihood;
  }
}

}  // namespace
}  // namespace fogbench::scenario
