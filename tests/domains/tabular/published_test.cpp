// The published models, against values that were computed independently of this project.

#include <fstream>
#include <nlohmann/json.hpp>

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench::samples {
namespace {

using PublishedModels = Published;

void expect_figures(const Tabular& table, const nlohmann::json& listed) {
  std::map<std::string, double> ours = {
      {"states", table.states},
      {"actions", table.actions},
      {"observations", table.observations},
      {"discount", table.discount},
      {"nonzero_T", table.transitions.entries()},
      {"nonzero_Z", table.emissions.entries()},
      {"nonzero_start", table.start_by_group().entries()},
      {"sum_R", std::reduce(table.rewards.begin(), table.rewards.end())}};
  const ActionValues qmdp = qmdp_values(table);
  const ActionValues fib = fib_values(table, qmdp);
  ours["mdp"] = qmdp.at_start_corners(table);
  ours["qmdp"] = qmdp.at_start(table);
  ours["fib"] = fib.at_start(table);
  ours["fib_corners"] = fib.at_start_corners(table);
  ours["blind"] = blind_values(table).at_start(table);
  for (const auto& [key, value] : listed.items()) {
    const double expected = value;
    EXPECT_NEAR(ours.at(key), expected, 1e-8 * (1 + std::abs(expected))) << key;
  }
}

TEST_F(PublishedModels, MatchTheReference) {
  const auto reference = nlohmann::json::parse(std::ifstream(folder() / "reference/tabular.json"));
  ASSERT_GE(reference["parse"].size(), 20U);
  for (const auto& item : reference["parse"].items()) {
    SCOPED_TRACE(item.key());
    nlohmann::json listed = item.value();
    const nlohmann::json none = nlohmann::json::object();
    listed.update(listed.value("bounds", none));
    listed.update(reference["models"].value(item.key(), none).value("bounds", none));
    listed.erase("bounds");
    expect_figures(read_model(source(item.key())), listed);
  }
}

TEST_F(PublishedModels, FactoredTwinsFlattenAlike) {
  expect_same(read_model(source("Hallway.pomdpx")), read_model(source("hallway.pomdp")), 1e-12);
  const Tabular tag = read_model(source("TagAvoid.pomdpx"));
  EXPECT_EQ(tag.states, 870);
  EXPECT_EQ(tag.groups(), 29);
}

TEST_F(PublishedModels, BuiltInDomainsHaveTheBoundsOfTheirFiles) {
  for (const auto& [name, file] :
       {std::pair("tiger", "tiger.95.pomdp"),
        std::pair("rocksample:size=7,rocks=8,variant=rs-a", "RockSample_7_8.pomdpx")}) {
    const auto built_in = Domain(name).model();
    const auto opened = Domain((folder() / "models" / file).string()).model();
    for (const TabularBound bound :
         {TabularBound::kMdp, TabularBound::kQmdp, TabularBound::kFib, TabularBound::kBlind}) {
      EXPECT_NEAR(built_in->tabulation().at_start(bound), opened->tabulation().at_start(bound),
                  1e-8)
          << name;
    }
  }
}

}  // namespace
}  // namespace fogbench::samples
