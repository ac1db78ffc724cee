#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "domains/tabular/samples.hpp"

namespace fogbench::samples {
namespace {

using testing::ElementsAre;

TEST(PomdpxFile, FullyObservedVariablesVarySlowest) {
  const Tabular table = read(kRooms);
  EXPECT_THAT(table.group_starts, ElementsAre(0, 2, 4));
  EXPECT_THAT(table.start, ElementsAre(0.5, 0.5, 0, 0));
  EXPECT_THAT(table.transitions.indices, ElementsAre(2, 3, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3));
  EXPECT_THAT(table.rewards, ElementsAre(0, 0, 0, 0, 1, -1, 1, -1, -1, 1, -1, 1));
  EXPECT_THAT(table.emission(1, 0).values, ElementsAre(0.5, 0.5));
  EXPECT_THAT(table.emission(3, 0).indices, ElementsAre(1));
}

TEST(PomdpxFile, HiddenVariableMayFollowTheNewVisibleOne) {
  const std::string text = replaced(kRooms, "<Parent>coin</Parent>", "<Parent>room2</Parent>");
  EXPECT_THAT(read(text).transitions.indices, ElementsAre(3, 3, 3, 3, 0, 0, 3, 3, 0, 0, 3, 3));
}

TEST(PomdpxFile, SumsRewardsAndTakesTheirExpectation) {
  const Tabular table = read(replaced(
      kRooms, "</RewardFunction>",
      "<Func><Var>pay</Var><Parent>glimpse</Parent><Parameter><Entry><Instance>o1</Instance>"
      "<ValueTable>10</ValueTable></Entry></Parameter></Func></RewardFunction>"));
  EXPECT_THAT(table.rewards, ElementsAre(0, 10, 0, 10, 6, 4, 1, 9, 4, 6, -1, 11));
}

TEST(PomdpxFile, NeedsNoObservationVariable) {
  std::string text =
      replaced(kRooms, R"(<ObsVar vname="glimpse"><NumValues>2</NumValues></ObsVar>)", "");
  text = replaced(replaced(text, "<ObsFunction>", "<Description>"), "</ObsFunction>",
                  "</Description>");
  const Tabular table = read(text);
  EXPECT_EQ(table.observations, 1);
  EXPECT_EQ(table.emissions.entries(), table.pairs());
}

TEST(PomdpxFile, JoinsActionVariables) {
  const Tabular table =
      read(replaced(kRooms, "<RewardVar",
                    R"(<ActionVar vname="hat"><NumValues>2</NumValues></ActionVar><RewardVar)"));
  EXPECT_EQ(table.action_names[3], "say-heads_a1");
  EXPECT_EQ(table.reward(0, 3), 1);
}

TEST(PomdpxFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean(kRooms);
  for (const std::string& text :
       {boost::replace_all_copy(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, "\n" + clean,
        clean.substr(clean.find("<pomdpx"))}) {
    expect_same(read(text), read(clean));
  }
  EXPECT_EQ(read(boost::replace_all_copy(clean, "walk", "all\xE9")).action_names[0], "allé");
}

TEST(PomdpxFile, ExportTellsTheGroupInTheObservation) {
  std::ostringstream text;
  write_pomdp(read(kRooms), text);
  const Tabular flat = read(text.str());
  EXPECT_THAT(flat.emission(0, 0).indices, ElementsAre(0, 1));
  EXPECT_THAT(flat.emission(3, 0).indices, ElementsAre(3));
}

TEST(PomdpxFile, NamesTheLineAndTheCauseOfAFault) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"</Discount>", "", "bad XML"},
      {" 0.5 ", "2", "sample:3: expected a discount"},
      {"\"true\"", "\"yes\"", "sample:6: fullyObs must be true or false"},
      {"walk say", "wa&#27;lk say", "sample:8: the name \"wa\\x1blk\" holds a control character"},
      {"\"TBL\"", "\"DD\"", "sample:14: only parameters of type TBL"},
      {"walk * -", "run * -", R"(sample:22: "act" has no value "run")"},
      {"walk * -", "0 * -", "has no value \"0\""},
      {"walk * -", "walk -", "sample:22: <Instance> needs 3 values, and has 2"},
      {">0 1<", ">0 0.45<",
       R"(sample:22: the row of "room2" for "act" "walk", "room" "porch" sums to 0.45)"},
      {">0 1<", ">0 1 0<", "sample:22: this entry needs 2 numbers, and has 3"},
      {"act room<", "act cellar<", "sample:20: no variable is named \"cellar\""},
      {"act room<", "act room2<", "is its own parent"},
      {"room2 coin2<", "room coin2<", "sample:25: \"room\" cannot be a <Parent> in <ObsFunction>"},
      {"<Variable>", "<Rewards/><Variable>",
       "sample:4: <pomdpx> holds the unknown element \"Rewards\""},
      {">2</NumValues>", ">99999999999</NumValues>",
       "sample:7: the model has at least 99999999999 observations"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { read(replaced(kRooms, fault[0], fault[1])); }, refuses(fault[2]));
  }
}

TEST(PomdpxFile, RefusesAProductOfVariablesPastTheLimit) {
  std::string variables;
  for (int index = 0; index < 70; ++index) {
    variables += fmt::format(
        R"(<StateVar vnamePrev="p{0}" vnameCurr="c{0}"><NumValues>2</NumValues></StateVar>)",
        index);
  }
  EXPECT_THAT([&] { read(replaced(kRooms, "<ObsVar", variables + "<ObsVar")); },
              refuses("the limit is 16777216"));
}

}  // namespace
}  // namespace fogbench::samples
