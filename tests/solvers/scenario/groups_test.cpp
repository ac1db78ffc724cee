#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/scenario/mode_policy.hpp"

namespace fogbench::scenario {
namespace {

TEST(Grouping, NumbersKeysInOrderOfFirstAppearance) {
  Grouping grouping(300);
  for (const std::size_t count : {1, 7, 16, 33, 300}) {
    for (const Cell kinds : {1, 2, 3, 4, 50, 100000}) {
      std::vector<Cell> keys(count);
      std::map<Cell, Cell> numbers;
      for (std::size_t lane = 0; lane < count; ++lane) {
        keys[lane] = kEnded - (Stream(count).child(lane).bits() % kinds);
        numbers.emplace(keys[lane], numbers.size());
      }
      ASSERT_EQ(grouping.group(keys), numbers.size());
      std::vector<float> sums(numbers.size());
      grouping.sum(std::vector(count, 0.5F), sums);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const Cell group = numbers[keys[lane]];
        EXPECT_EQ(grouping.group_of(lane), group);
        EXPECT_EQ(grouping.first_of(group), std::ranges::find(keys, keys[lane]) - keys.begin());
        EXPECT_EQ(2 * sums[group], std::ranges::count(keys, keys[lane]));
      }
    }
  }
}

// The same policy a scenario at a time, by recursion over groups.
struct PlainModePolicy {
  const Model& model;
  Stream stream;
  int end;
  std::vector<Row> states;
  std::vector<float> returns = std::vector<float>(states.size());

  void roll_out(const std::vector<Cell>& group, int depth, float weight) {
    if (depth == end) return;
    std::map<Row, int> counts;
    Row mode;
    int most = 0;
    for (const Cell scenario : group) {
      if (++counts[states[scenario]] >= most) mode = states[scenario];
      most = counts[mode];
    }
    Cell index = 0;
    Row action(1);
    model.tabulation().rows().find(single(mode), &index, 1);
    model.tabulation().lanes(TabularBound::kMdp).best_actions(&index, action.data(), 1);

    std::map<Row, std::vector<Cell>> parts;
    for (const Cell scenario : group) {
      Row seen(1);
      std::array<float, 1> reward{};
      Cell ended = 0;
      const Columns state = single(states[scenario]);
      model.step({state, repeated(action), state, single(seen), single(reward), &ended}, 1,
                 luck_at(stream, depth, &scenario));
      returns[scenario] += weight * reward[0];
      if (ended == 0) parts[seen].push_back(scenario);
    }
    for (const auto& [seen, part] : parts) roll_out(part, depth + 1, weight * 0.95F);
  }
};

TEST(ModePolicy, EqualsTheRecursionOverGroups) {
  constexpr std::size_t kCount = 301;
  for (const char* domain : {"tag", "tiger"}) {
    const auto model = Domain(domain).model();
    Successors start(model->info(), model->info().state_width + 1, kCount);
    model->initial(start.states(), kCount, {Stream(1)});
    std::iota(start.keys(), start.keys() + kCount, 0);
    std::vector<Row> states(kCount);
    for (std::size_t lane = 0; lane < kCount; ++lane) states[lane] = start.states().row(lane);
    std::vector<Cell> everyone(start.keys(), start.keys() + kCount);

    PlainModePolicy plain{*model, Stream(2), 25, states};
    plain.roll_out(everyone, 3, 1);
    std::vector<float> returns(kCount);
    ModePolicy(*model, kCount).roll_out(start, kCount, Stream(2), 3, 25, returns.data());
    for (std::size_t lane = 0; lane < kCount; ++lane) {
      EXPECT_NEAR(returns[lane], plain.returns[lane], 1e-3) << domain << " lane " << lane;
    }
  }
}

}  // namespace
}  // namespace fogbench::scenario
