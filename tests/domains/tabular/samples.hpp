#pragma once

// Small models of our own, random ones, and the way to the published ones.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <numeric>
#include <random>
#include <string>

#include "fogbench/domains/tabular/files/model_file.hpp"

namespace fogbench::samples {

inline constexpr std::string_view kTiger = R"(discount: 0.95
values: reward
states: left right
actions: listen open-left open-right
observations: hear-left hear-right
T: * uniform
T: listen identity
O: * uniform
O: listen
0.85 0.15
0.15 0.85
R: listen : * : * : * -1
R: open-left : * : * : * 10
R: open-left : left : * : * -100
R: open-right : * : * : * 10
R: open-right : right : * : * -100
)";
// Of listening until one side leads by two, from the equations of that policy.
inline constexpr double kTigerValue = 19.3713684;

// A walker who always knows its room guesses the side of a coin, which it sees only from the hall.
inline constexpr std::string_view kRooms = R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<pomdpx version="1.0">
<Discount> 0.5 </Discount>
<Variable>
 <StateVar vnamePrev="coin" vnameCurr="coin2"><ValueEnum>heads tails</ValueEnum></StateVar>
 <StateVar vnamePrev="room" vnameCurr='room2' fullyObs="true"><ValueEnum>porch hall</ValueEnum></StateVar>
 <ObsVar vname="glimpse"><NumValues>2</NumValues></ObsVar>
 <ActionVar vname="act"><ValueEnum>walk say-heads say-tails</ValueEnum></ActionVar>
 <RewardVar vname="pay"/>
</Variable>
<InitialStateBelief>
 <CondProb><Var>coin</Var><Parent>null</Parent><Parameter>
  <Entry><Instance>-</Instance><ProbTable>uniform</ProbTable></Entry></Parameter></CondProb>
 <CondProb><Var>room</Var><Parent>null</Parent><Parameter type="TBL">
  <Entry><Instance>-</Instance><ProbTable>1 <!-- porch --> 0</ProbTable></Entry></Parameter></CondProb>
</InitialStateBelief>
<StateTransitionFunction>
 <CondProb><Var>coin2</Var><Parent>coin</Parent><Parameter>
  <Entry><Instance>- -</Instance><ProbTable>identity</ProbTable></Entry></Parameter></CondProb>
 <CondProb><Var>room2</Var><Parent>act room</Parent><Parameter>
  <Entry><Instance>* - -</Instance><ProbTable>identity</ProbTable></Entry>
  <Entry><Instance>walk * -</Instance><ProbTable>0 1</ProbTable></Entry></Parameter></CondProb>
</StateTransitionFunction>
<ObsFunction>
 <CondProb><Var>glimpse</Var><Parent>room2 coin2</Parent><Parameter>
  <Entry><Instance>* * *</Instance><ProbTable>0.5</ProbTable></Entry>
  <Entry><Instance>hall - -</Instance><ProbTable>1 0 0 1</ProbTable></Entry></Parameter></CondProb>
</ObsFunction>
<RewardFunction>
 <Func><Var>pay</Var><Parent>act coin</Parent><Parameter>
  <Entry><Instance>- -</Instance><ValueTable>0 0 1 -1 -1 1</ValueTable></Entry></Parameter></Func>
</RewardFunction>
</pomdpx>
)";

inline Tabular read(std::string_view text) {
  return read_model(Source("sample", std::string(text)));
}

inline std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  const std::string_view rest = text.substr(text.find(old));
  return fmt::format("{}{}{}", text.substr(0, text.size() - rest.size()), with,
                     rest.substr(old.size()));
}

// Matches a function that throws a UsageError with these words.
inline auto refuses(const std::string& words) {
  return testing::ThrowsMessage<UsageError>(testing::HasSubstr(words));
}

// The cells of a matrix, row after row.
inline std::vector<double> dense(const SparseRows& matrix, int columns) {
  std::vector<double> cells;
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (int column = 0; column < columns; ++column) cells.push_back(matrix.row(row).at(column));
  }
  return cells;
}

inline void expect_same(const Tabular& one, const Tabular& other, double tolerance = 1e-14) {
  const auto near = [&](const std::vector<double>& values) {
    return testing::Pointwise(testing::DoubleNear(tolerance), values);
  };
  EXPECT_EQ(one.discount, other.discount);
  EXPECT_EQ(one.group_starts, other.group_starts);
  EXPECT_THAT(one.start, near(other.start));
  EXPECT_THAT(one.rewards, near(other.rewards));
  EXPECT_THAT(dense(one.transitions, one.states), near(dense(other.transitions, other.states)));
  EXPECT_THAT(dense(one.emissions, one.observations),
              near(dense(other.emissions, other.observations)));
}

// About half of each row is zero. The states fall into `groups` groups of `hidden`.
inline Tabular random_table(unsigned seed, int hidden, int actions, int observations,
                            double discount, int groups = 1) {
  std::mt19937 engine(seed);
  const auto unit = [&] { return static_cast<double>(engine()) * 0x1p-32; };
  const auto distribution = [&](int size) {
    std::vector<double> row(size);
    for (double& value : row) value = unit() < 0.5 ? 0 : unit();
    row[engine() % size] += 0.1;
    const double sum = std::reduce(row.begin(), row.end());
    for (double& value : row) value /= sum;
    return row;
  };
  Tabular table;
  table.states = hidden * groups;
  table.actions = actions;
  table.observations = observations;
  table.discount = discount;
  for (int group = 0; group <= groups; ++group) table.group_starts.push_back(group * hidden);
  table.start = distribution(table.states);
  for (std::size_t pair = 0; pair < table.pairs(); ++pair) {
    table.transitions.add_dense_row(distribution(table.states));
    table.emissions.add_dense_row(distribution(observations));
    table.rewards.push_back((20 * unit()) - 10);
  }
  return table;
}

// For tests of other people's files, which are no part of the project.
class Published : public testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("FOGBENCH_SHARED");
    if (folder == nullptr ||
        !std::filesystem::is_directory(std::filesystem::path(folder) / "models")) {
      GTEST_SKIP() << "FOGBENCH_SHARED does not name a folder with the published models";
    }
    folder_ = folder;
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] Source source(const std::string& name) const {
    return Source::load(folder_ / "models" / name);
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace fogbench::samples
