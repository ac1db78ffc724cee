// The adaptor on shapes of rules that no built-in domain has.

#include "fogbench/domains/rules_model.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "fogbench/solvers/episode.hpp"

namespace fogbench {
namespace {

// Plain rules with only what is required: branches, a double, and hundreds of actions.
struct Safe {
  struct State {
    double prize;
    bool open;
  };
  static Facts facts() { return {.action_count = 300, .observation_count = 2}; }
  static State initial(Draws<>& draw) { return {draw.uniform(5, 6), false}; }
  static Outcome<> step(State& state, int action, Draws<>& /*draw*/) {
    if (state.open) return {0, action == 17 ? static_cast<float>(state.prize) : 0, true};
    state.open = action == 271;
    return {state.open ? 1 : 0, 0, !state.open};
  }
};

TEST(RulesModel, PlainRulesRunWithAnySolverAndARejectionFilter) {
  const auto model = make_model(Safe());
  EXPECT_EQ(model->info().state_width, 4);
  EXPECT_FALSE(model->info().has_likelihood);
  auto solver_choice = Registry<SolverEntry>::configure("pomcp:exploration=10");
  auto belief_choice = Registry<BeliefEntry>::configure("particles:count=100");
  const auto solver = make_solver(solver_choice, *model, 1);
  const auto belief = belief_choice.entry->make(*model, belief_choice.options, 1);
  Episode episode(*model, *solver, *belief, {.horizon = 5, .budget = Budget::parse("200000sims")});
  EXPECT_NEAR(episode.play().undiscounted_return, 5.5, 0.5);
  EXPECT_EQ(belief_choice.options.get<std::string>("weights"), "rejection");
}

// Lane rules with a continuous action and two objectives.
struct Throttle {
  template <class L>
  struct State {
    Real<L> distance;
  };
  template <class L>
  struct Action {
    Real<L> speed;
  };
  static Facts facts() { return {.discount = 0.5}; }
  template <class L>
  static State<L> initial(Draws<L>& /*draw*/) {
    return {0};
  }
  template <class L>
  static Action<L> act(Legal, Nothing<L>, Nothing<L>, Draws<L>& draw) {
    return {draw.uniform(1, 2)};
  }
  template <class L>
  static Outcome<L, Real<L>, std::array<Real<L>, 2>> step(State<L>& state, Action<L> action,
                                                          Draws<L>& /*draw*/) {
    state.distance += action.speed;
    return {state.distance, {action.speed, -1}, false};
  }
};

TEST(RulesModel, RollsOutContinuousActionsAndSeveralObjectives) {
  constexpr std::size_t kCount = 1001;
  const auto model = make_model(Throttle());
  const Row limits(kCount, 3);
  RealBuffer returns(2, kCount);
  ASSERT_EQ(model->info().objectives, 2);
  EXPECT_EQ(model->rollout(kLegalPolicy, {repeated(Row{0}), {}, limits.data(), returns.view()},
                           kCount, {Stream(1)}),
            3 * kCount);
  double progress = 0;
  for (std::size_t lane = 0; lane < kCount; ++lane) {
    progress += returns.view().at(0, lane) / kCount;
    EXPECT_EQ(returns.view().at(1, lane), -1.75);
  }
  EXPECT_NEAR(progress, 1.5 * 1.75, 0.04);
  EXPECT_THAT(Registry<SolverEntry>::configure("pomcp").entry->misfit(*model),
              testing::Optional(testing::HasSubstr("discrete actions")));
}

}  // namespace
}  // namespace fogbench
