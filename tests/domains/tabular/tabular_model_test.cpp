#include "fogbench/domains/tabular/tabular_model.hpp"

#include <fmt/format.h>

#include <fstream>

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench::samples {
namespace {

// Walking the model's draws gives back the table that its alias tables were made from.
TEST(TabularModel, DrawsWithTheProbabilitiesOfItsTable) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Tabular table = random_table(seed, 4, 6, 3, 0.9, 1 + (seed % 2));
    const auto model = make_tabular_model(table);
    const Tabulation walked(*model);
    ASSERT_EQ(walked.table().states, table.states);
    Tabular expected = table;
    // The rules say nothing of what a state emits after an action that cannot reach it.
    expected.emissions = walked.table().emissions;
    expect_same(walked.table(), expected, 1e-6);
    for (int action = 0; action < table.actions; ++action) {
      for (const int next : table.transition(0, action).indices) {
        EXPECT_NEAR(walked.table().emission(next, action).at(1), table.emission(next, action).at(1),
                    1e-6);
      }
    }
  }
}

// One long row among many short ones is neither padded nor stored densely.
TEST(TabularModel, RaggedRowsWorkInLanes) {
  const auto model = make_tabular_model(read(
      "discount: 0.9 values: reward states: 3000 actions: 1 observations: 200 start: 0\n"
      "T:* identity T:0:0 uniform O:*:*:7 1 O:0:5 uniform O:0:5:9 0 O:0:5:199 0.01 R:*:*:*:* 1"));
  constexpr std::size_t kCount = 20001;
  const Row zero = {0};
  Row next(kCount);
  Row ended(kCount);
  std::vector<float> values(kCount);
  model->step({repeated(zero),
               repeated(zero),
               {next.data(), kCount, 1},
               {},
               {values.data(), kCount, 1},
               ended.data()},
              kCount, {Stream(1)});
  EXPECT_NEAR(std::reduce(next.begin(), next.end(), 0.0) / kCount, 1499.5, 25);

  const Row states = {5, 5, 5, 5, 6, 6, 6};
  const Row seen = {0, 9, 10, 199, 7, 6, 8};
  values.resize(states.size());
  model->log_likelihood({states.data(), 7, 1}, repeated(zero), {seen.data(), 7, 1}, values.data(),
                        7);
  for (float& value : values) value = std::exp(value);
  EXPECT_THAT(values, testing::Pointwise(testing::FloatNear(1e-7),
                                         std::vector<float>{.005, 0, .005, .01, 1, 0, 0}));
}

TEST(TabularModel, ShowsFullyObservedVariablesAndEndsInFinalStates) {
  const auto rooms = make_tabular_model(read(kRooms));
  World walker(*rooms, Stream(1));
  EXPECT_THAT(walker.visible(), testing::ElementsAre(0));
  walker.step(Row{0});
  EXPECT_THAT(walker.visible(), testing::ElementsAre(1));
  EXPECT_FALSE(walker.ended());

  const auto once =
      make_tabular_model(read("discount: 1 values: reward states: 2 actions: 1 observations: 1 "
                              "start: 0 T:*:*:1 1 O:* uniform R:*:0:*:* 3"));
  World world(*once, Stream(1));
  world.step(Row{0});
  EXPECT_EQ(world.rewards().front(), 3);
  EXPECT_TRUE(world.ended());
}

TEST(TabularModel, APathIsADomainWhateverItsName) {
  const std::string path =
      testing::TempDir() + fmt::format("tiger: a=b,{}.POMDP", std::random_device()());
  std::ofstream(path) << kRooms;
  EXPECT_EQ(Domain(path).model()->info().action_names[0], "walk");
  std::filesystem::remove(path);
  EXPECT_THAT([&] { Domain(path).model(); }, refuses("No such file"));
  EXPECT_THAT([] { Domain("tigger").model(); }, refuses("unknown domain"));
}

}  // namespace
}  // namespace fogbench::samples
