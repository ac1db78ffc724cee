#include <gmock/gmock.h>

#include "fogbench/solvers/online/widening/particle_stack.hpp"
#include "solvers/online/tiny_models.hpp"

namespace fogbench {
namespace {

// Every step pays 1, and ends the episode with some chance. Nothing explains what is observed.
struct Inexplicable {
  double ending = 0;

  static Facts facts() { return {.discount = 1, .action_count = 1}; }
  static float initial(Draws<>& /*draw*/) { return 0; }
  Outcome<Scalar, float> step(float& /*state*/, std::int32_t /*action*/, Draws<>& draw) const {
    return {draw.uniform(), 1, draw.bernoulli(ending)};
  }
  static float log_likelihood(float /*state*/, std::int32_t /*action*/, float /*seen*/) {
    return -kInfinity;
  }
};

// The first step pays a random sign and shows it; the second takes it back.
struct Refund {
  static Facts facts() { return {.discount = 1, .action_count = 1}; }
  static float initial(Draws<>& /*draw*/) { return 0; }
  static Outcome<Scalar, float> step(float& owed, std::int32_t /*action*/, Draws<>& draw) {
    if (owed != 0) return {0, -owed, true};
    owed = draw.bernoulli(0.5) ? 1 : -1;
    return {owed, owed, false};
  }
  static float log_likelihood(float owed, std::int32_t /*action*/, float seen) {
    return owed == seen ? 0 : -kInfinity;
  }
};

// The first step only passes. The second pays 1 for an action in a narrow window.
struct Needle {
  using Action = float;

  static Facts facts() { return {.discount = 1}; }
  static std::int32_t initial(Draws<>& /*draw*/) { return 0; }
  static Outcome<Scalar, float> step(std::int32_t& steps, float action, Draws<>& /*draw*/) {
    const bool last = ++steps == 2;
    return {0, last && action < 0.05F ? 1.0F : 0.0F, last};
  }
  static float log_likelihood(std::int32_t /*steps*/, float /*action*/, float /*seen*/) {
    return 0;
  }
  static float act(Legal, Nothing<>, Nothing<>, Draws<>& draw) { return draw.uniform(); }
};

class WideningPlanner : public testing::TestWithParam<std::string> {
 protected:
  static Decision decide(const Model& model, const std::string& options, const std::string& budget,
                         int horizon) {
    return first_decision(model, GetParam() + ":" + options, budget, horizon);
  }
};

TEST_P(WideningPlanner, ConvergesToTheValueOfANoisyReading) {
  const Decision decision =
      decide(*make_model(HiddenSign()), "k_observation=4,alpha_observation=0.35", "100000sims", 2);
  EXPECT_EQ(decision.action, Row{HiddenSign::kPeek});
  EXPECT_NEAR(decision.root.front().value, HiddenSign::kPeekValue, 0.09);
}

TEST_P(WideningPlanner, ClosesInOnTheBestContinuousAction) {
  for (const std::string scheme : {"none", "root,interleave=3"}) {
    const Decision decision =
        decide(*make_model(Aim()), "k_action=60,parallel=" + scheme, "6000sims", 1);
    EXPECT_NEAR(std::bit_cast<float>(decision.action.front()), 0.3, 0.04) << scheme;
  }
}

TEST_P(WideningPlanner, ActionsWidenWithThePowerOfTheVisits) {
  const auto model = make_model(Aim());
  EXPECT_EQ(decide(*model, "k_action=1,alpha_action=0.5,batch=1", "110sims", 1).root.size(), 11);
}

TEST_P(WideningPlanner, ProposalsFindANarrowActionBelowTheRoot) {
  const auto value = [](const std::string& proposals) {
    return decide(*make_model(Needle()),
                  "k_action=0.5,alpha_action=0,k_observation=20,proposals=" + proposals, "2000sims",
                  2)
        .root.front()
        .value;
  };
  EXPECT_LT(value("1"), 0.3);
  EXPECT_GT(value("256"), 0.9);
}

TEST_P(WideningPlanner, TreeAndRolloutTogetherStopAtTheHorizon) {
  const auto model = make_model(Inexplicable());
  EXPECT_FLOAT_EQ(decide(*model, "depth=50", "500sims", 7).root.front().value, 7);
  EXPECT_FLOAT_EQ(decide(*model, "depth=12", "500sims", 90).root.front().value, 12);
}

TEST_P(WideningPlanner, NothingIsEarnedAfterTheEnd) {
  const auto model = make_model(Inexplicable{0.5});
  EXPECT_NEAR(decide(*model, "k_observation=100", "5000sims", 3).root.front().value, 1.75, 0.06);
}

TEST_P(WideningPlanner, AFullArenaStopsGrowthButNotTheSearch) {
  const Decision decision =
      decide(*make_model(Inexplicable()), "memory=1,k_observation=1000", "20000sims", 12);
  EXPECT_EQ(decision.effort.full_arenas, 1);
  EXPECT_EQ(decision.root.front().visits, 20000);
  EXPECT_FLOAT_EQ(decision.root.front().value, 12);
}

INSTANTIATE_TEST_SUITE_P(Both, WideningPlanner, testing::Values("pomcpow", "pft-dpw"));

TEST(Pomcpow, TheRewardBelongsToTheRedrawnState) {
  const Decision decision = first_decision(
      *make_model(Refund()), "pomcpow:k_observation=0.5,alpha_observation=0", "1000sims", 2);
  EXPECT_EQ(decision.root.front().value, 0);
}

TEST(ParticleStack, DrawsInProportionToWeightAtAnyScale) {
  Arena arena(1 << 20);
  Arena::Cursor cursor(arena);
  Arena::Index head = Arena::kNone;
  const ParticleStack<Sharing::kPrivate> stack(arena, head);
  EXPECT_EQ(stack.draw(Stream(0)), nullptr);
  stack.push(cursor, repeated(Row{0}), 0, 0, -1e6F);
  for (Cell state = 0; state < 40; ++state) {
    stack.push(cursor, repeated(Row{state}), 0, 0, std::log(to_real(as_int(state))) - 500);
  }
  std::vector<double> counts(40);
  for (int draw = 0; draw < 78'000; ++draw) ++counts[*stack.draw(Stream(draw))->state()];
  for (int state = 0; state < 40; ++state) {
    EXPECT_NEAR(counts[state], 100 * state, 4 * std::sqrt(100 * state)) << state;
  }
}

TEST(Binning, ARefusalNamesTheOptionThatLiftsIt) {
  const auto misfit = [](const std::string& domain) {
    const SolverEntry& pomcp = *Registry<SolverEntry>::configure("pomcp").entry;
    return pomcp.misfit(*Domain(domain).model()).value_or("");
  };
  EXPECT_THAT(misfit("vdptag"), testing::HasSubstr("action_bins"));
  EXPECT_THAT(misfit("vdptag:action_bins=25"), testing::HasSubstr("observation_bin"));
  EXPECT_EQ(misfit("vdptag:action_bins=25,observation_bin=0.2"), "");
}

}  // namespace
}  // namespace fogbench
