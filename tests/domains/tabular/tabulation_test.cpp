#include "fogbench/domains/tabular/tabulation.hpp"

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::samples {
namespace {

using testing::ElementsAre;
using testing::FloatNear;

TEST(Tabulation, TigersRulesGiveTigersFile) {
  expect_same(Domain("tiger").model()->tabulation().table(), read(kTiger), 1e-7);
}

// Both figures are derived from the domains' definitions.
TEST(Tabulation, TagAndRockSampleHaveTheirKnownValues) {
  const auto tag = Domain("tag").model();
  EXPECT_EQ(tag->tabulation().dynamics().states, 842);
  EXPECT_NEAR(tag->tabulation().at_start(TabularBound::kMdp), 2.154, 5e-4);
  const auto rocks = Domain("rocksample:size=7,rocks=8").model();
  EXPECT_EQ(rocks->tabulation().dynamics().groups(), 50);
  EXPECT_NEAR(rocks->tabulation().at_start(TabularBound::kMdp), 28.505, 5e-4);
  EXPECT_NEAR(rocks->tabulation().at_start(TabularBound::kBlind), 10 * std::pow(0.95, 6), 1e-9);
}

// Counts from -2 up to 0, where it ends.
struct Countdown {
  enum class Twist : std::uint8_t { kBlurredSensor, kBlurredReward, kLateSensor, kRetries };
  Twist twist;

  struct State {
    int count;
  };

  [[nodiscard]] Facts facts() const {
    return {.discount = 0.5, .action_count = 1, .observation_count = 3};
  }
  State initial(Draws<>& draw) const {
    while (twist == Twist::kRetries && !draw.bernoulli(0.5)) {
    }
    return {-2};
  }
  Outcome<> step(State& state, int /*action*/, Draws<>& draw) const {
    const int before = state.count;
    const float blur = twist == Twist::kLateSensor ? 0 : draw.uniform();
    if (twist != Twist::kLateSensor || draw.bernoulli(0.5)) ++state.count;
    return {twist == Twist::kLateSensor ? -before : static_cast<int>(3 * blur),
            twist == Twist::kBlurredReward ? blur : 1, state.count == 0};
  }
};

TEST(Tabulation, DynamicsNeedNoTableOfObservations) {
  const auto model = make_model(Countdown{Countdown::Twist::kBlurredSensor});
  EXPECT_DOUBLE_EQ(model->tabulation().at_start(TabularBound::kQmdp), 1.5);
  EXPECT_DOUBLE_EQ(model->tabulation().at_start(TabularBound::kBlind), 1.5);
  EXPECT_THAT([&] { return model->bound("fib"); },
              refuses("its observations depend on continuous draws"));
}

TEST(Tabulation, SaysWhyADomainHasNoTable) {
  const auto table_of = [](Countdown::Twist twist) {
    return [=] { return make_model(Countdown{twist})->tabulation().table().states; };
  };
  EXPECT_THAT(table_of(Countdown::Twist::kBlurredReward),
              refuses("rewards depend on continuous draws"));
  EXPECT_THAT(table_of(Countdown::Twist::kLateSensor),
              refuses("depend on the state before the step"));
  EXPECT_THAT(table_of(Countdown::Twist::kRetries), refuses("more than 64 draws"));
}

TEST(Tabulation, OffersItsBoundsThroughModel) {
  const auto model = Domain("tiger").model();
  Row sides(37);
  sides[1] = sides[36] = 1;
  const ConstColumns states{sides.data(), sides.size(), 1};
  const auto each_state = [&](const std::string& name) {
    std::vector<float> values(sides.size());
    model->state_values(model->bound(name), states, values.data(), values.size());
    return values;
  };
  EXPECT_THAT(each_state("mdp"), testing::Each(FloatNear(200, 1e-4)));
  EXPECT_THAT(each_state("fib"), testing::Each(FloatNear(92.8205, 1e-3)));
  EXPECT_THAT(each_state("blind"), testing::Each(FloatNear(-20, 1e-4)));
  EXPECT_EQ(model->bound_info(model->bound("blind")).side, BoundInfo::Side::kLower);

  const std::array<float, 2> even = {0.5, 0.5};
  const auto of_set = [&](const std::string& name, const float* weights) {
    return model->set_value(model->bound(name), states, weights, 2);
  };
  EXPECT_NEAR(of_set("mdp", even.data()), 200, 1e-4);
  EXPECT_NEAR(of_set("qmdp", even.data()), 189, 1e-4);
  EXPECT_NEAR(of_set("qmdp", nullptr), 2 * 189, 1e-4);
  EXPECT_NEAR(of_set("fib", even.data()), 87.1795, 1e-3);
  EXPECT_NEAR(of_set("listen", even.data()), -20, 1e-4);

  std::array<Cell, 2> actions{};
  model->tabulation().lanes(TabularBound::kMdp).best_actions(sides.data(), actions.data(), 2);
  EXPECT_THAT(actions, ElementsAre(2, 1));
}

TEST(StateRows, FindsRowsInASmallBoxOrAHugeOne) {
  for (const Cell far : {Cell{96}, Cell{0x7654321}}) {
    const StateRows rows(2, {0, 32, 0, far, 5, 64, static_cast<Cell>(-3), 32});
    const Row cells = {5, static_cast<Cell>(-3), 0, 5, 6, 0, 64, 32, far, 32, 64, 33};
    Row indices(6);
    rows.find({cells.data(), 6, 2}, indices.data(), 6);
    EXPECT_THAT(indices, ElementsAre(2, 3, 1, 4, 4, 4));
  }
}

}  // namespace
}  // namespace fogbench::samples
