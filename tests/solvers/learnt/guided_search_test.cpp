#include "fogbench/solvers/learnt/guidance/guided_search.hpp"

#include <gmock/gmock.h>

#include "fogbench/solvers/belief/particles.hpp"
#include "fogbench/solvers/learnt/summary.hpp"
#include "solvers/agent.hpp"
#include "solvers/online/tiny_models.hpp"

namespace fogbench::learnt {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FloatNear;

// On Tiger: fixed logits, and a value of 100 times the larger of the two states' chances.
class SurenessGuide final : public Guide {
 public:
  explicit SurenessGuide(std::vector<float> logits) : logits_(std::move(logits)) {}

  void ask(const Beliefs& beliefs, Appraisal& appraisal) override {
    appraisal = {.values = {}, .logits = {}, .pending = true};
    for (std::size_t index = 0; index < beliefs.count; ++index) {
      const RowView cells(beliefs.states.column(0) + (index * beliefs.particles),
                          beliefs.particles);
      const float share = static_cast<float>(std::ranges::count(cells, cells.front())) /
                          static_cast<float>(cells.size());
      appraisal.values.push_back(100 * std::max(share, 1 - share));
      appraisal.logits.insert(appraisal.logits.end(), logits_.begin(), logits_.end());
    }
    asked_.push_back(&appraisal);
  }
  void answer() override {
    batches.push_back(asked_.size());
    for (Appraisal* const appraisal : std::exchange(asked_, {})) appraisal->pending = false;
  }

  std::vector<std::size_t> batches;  // The searches served by each answer.

 private:
  std::vector<float> logits_;
  std::vector<Appraisal*> asked_;
};

class GuidedTiger : public testing::Test {
 public:
  GuidedTiger() { belief.reset({}, Stream(1)); }

  std::shared_ptr<SurenessGuide> favouring(std::string_view name) {
    std::vector<float> logits;
    for (const std::string& action : model->info().action_names) {
      logits.push_back(action == name ? 20 : 0);
    }
    EXPECT_EQ(std::ranges::count(logits, 20), 1);
    return std::make_shared<SurenessGuide>(logits);
  }

  std::unique_ptr<PacedSearch> search(const std::shared_ptr<Guide>& guide, std::string_view text) {
    Options options("test", GuidedSettings::options(), text);
    return make_guided_search(*model, GuidedSettings::from(options, *model, 1, true),
                              [&] { return guide; });
  }

  std::shared_ptr<const Model> model = Domain("tiger").model();
  ParticleBelief belief{*model, {.count = 16384}, 1};
};

TEST(RootPolicy, WeighsValuesAndVisits) {
  const std::vector<ActionValue> root = {{0, 50, 1}, {1, 30, 2}, {2, 20, 0}};
  EXPECT_THAT(
      RootPolicy().chances(root),
      ElementsAre(DoubleNear(0.36, 1e-4), DoubleNear(0.5871, 1e-4), DoubleNear(0.053, 1e-4)));
}

TEST_F(GuidedTiger, OneSimulationPlaysThePolicyAlone) {
  for (const std::string& name : model->info().action_names) {
    const Decision decision = search(favouring(name), "")
                                  ->decide({belief, {}, {}, 50}, Budget::parse("1sims"), Stream(2));
    EXPECT_EQ(model->action_name(decision.action), name);
  }
}

TEST_F(GuidedTiger, AnActionIsFirstWorthTheMeanOfItsOutcomes) {
  const Decision decision = search(favouring("listen"), "particles=4096")
                                ->decide({belief, {}, {}, 50}, Budget::parse("1sims"), Stream(2));
  EXPECT_NEAR(decision.root.front().value, -1 + (0.95 * 85), 1.5);
}

TEST_F(GuidedTiger, ValuesOverruleABadPolicy) {
  const Decision decision = search(favouring(model->info().action_names.back()), "")
                                ->decide({belief, {}, {}, 50}, Budget::parse("256sims"), Stream(2));
  EXPECT_EQ(model->action_name(decision.action), "listen");
}

TEST_F(GuidedTiger, SearchesInStepShareBatchesAndDecideAsAlone) {
  const Situation situation{belief, {}, {}, 50};
  const Budget budget = Budget::parse("40sims");
  const auto guide = favouring("listen");
  const std::array searches = {search(guide, "batch=4"), search(guide, "batch=4")};
  for (std::size_t index = 0; index < 2; ++index)
    searches[index]->begin(situation, budget, Stream(index));
  for (bool going = true; std::exchange(going, false);) {
    for (const auto& each : searches) going = each->advance() || going;
  }
  EXPECT_THAT(guide->batches, testing::Each(2));
  for (std::size_t index = 0; index < 2; ++index) {
    const Decision together = searches[index]->finish();
    const Decision alone = searches[index]->decide(situation, budget, Stream(index));
    EXPECT_EQ(root_visits(together), 40);
    EXPECT_EQ(together.root.front().value, alone.root.front().value);
  }
}

TEST(UnguidedSearch, FindsTheValueOfInformation) {
  const Decision decision = first_decision(*make_model(HiddenSign()),
                                           "unguided:outcomes=64,particles=512", "50000sims", 2);
  ASSERT_EQ(decision.action.front(), HiddenSign::kPeek);
  EXPECT_NEAR(decision.root.front().value, HiddenSign::kPeekValue, 0.15);
}

TEST(UnguidedSearch, GoesOnInAFullArena) {
  const Decision decision = first_decision(
      *Domain("tiger").model(), "unguided:memory=1,particles=1024,depth=8", "1000sims", 20);
  EXPECT_EQ(decision.effort.full_arenas, 1);
  EXPECT_EQ(root_visits(decision), 1000);
}

TEST(Summary, FindsRockSamplesPlaceAndRocks) {
  // Each coordinate has its mean and 15 shares, and each rock one share.
  const auto model = Domain("rocksample:size=15,rocks=15,variant=rs-j,layout_seed=1").model();
  EXPECT_EQ(Summary(sample_states(*model)).size(), 16 + 16 + 15);
}

TEST(Summary, StandardisesLightDarksMeanAndDeviation) {
  // The initial belief has the mean 2 and the deviation 3.
  const Row cells = {std::bit_cast<Cell>(3.5F), std::bit_cast<Cell>(6.5F)};
  const std::optional<Summary> summary =
      Summary::from(Summary(sample_states(*Domain("lightdark").model())).numbers(), 1);
  std::vector<float> inputs;
  summary->append({cells.data(), 2, 1}, 2, inputs);
  EXPECT_THAT(inputs, ElementsAre(FloatNear(1, 0.15F), FloatNear(0, 0.15F)));
}

TEST(Summary, RefusesNumbersThatWouldReadOutsideAState) {
  for (const std::vector<float>& numbers : std::vector<std::vector<float>>{{},
                                                                           {0, 0, 0},
                                                                           {0, 1, 0, 1},
                                                                           {0, 0, 0, 0},
                                                                           {1, 0, 0, 1e9},
                                                                           {2, 0, 32, 1},
                                                                           {3, 0, 0, 1}}) {
    EXPECT_FALSE(Summary::from(numbers, 1));
  }
}

}  // namespace
}  // namespace fogbench::learnt
