#include "fogbench/solvers/objectives/front.hpp"

#include <gmock/gmock.h>

#include "fogbench/solvers/objectives/coverage.hpp"
#include "fogbench/solvers/objectives/pareto_arms.hpp"
#include "property.hpp"

namespace fogbench::objectives {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

constexpr int kSide = 6;

Front any_front(std::size_t objectives) {
  Front front(*rc::gen::inRange(1, 12));
  for (Value& value : front) {
    for (std::size_t part = 0; part < objectives; ++part) {
      value[part] = *rc::gen::resize(100, rc::gen::inRange(-1, kSide + 1));
    }
  }
  return front;
}

// The unit cubes that some vector dominates.
double counted_volume(const Front& front, std::size_t objectives) {
  int volume = 0;
  for (int cube = 0; cube < std::pow(kSide, objectives); ++cube) {
    Value corner{};
    int rest = cube;
    for (std::size_t part = 0; part < objectives; ++part, rest /= kSide) {
      corner[part] = 1 + (rest % kSide);
    }
    volume += std::ranges::any_of(front, [&](const Value& value) { return covers(value, corner); });
  }
  return volume;
}

TEST(Front, HasTheKnownHypervolumesAndUtilities) {
  EXPECT_EQ(hypervolume(Front{{1, 3}, {2, 2}, {3, 1}}, {}, 2), 6);
  EXPECT_EQ(hypervolume(Front{{2, 1, 1}, {1, 2, 1}, {1, 1, 2}}, {}, 3), 4);
  EXPECT_DOUBLE_EQ(expected_utility(Front{{1, 0}, {0, 1}}, 2), 0.75);
  // The longest of three pieces of a stick is 11/18 on average.
  EXPECT_NEAR(expected_utility(Front{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 3), 11.0 / 18, 1e-4);
}

TEST(Front, HypervolumeEqualsACountOfCubesWithOrWithoutTheDominated) {
  check_property(200, [] {
    const std::size_t objectives = *rc::gen::element(2, 3, 4);
    Front front = any_front(objectives);
    const double volume = counted_volume(front, objectives);
    RC_ASSERT(hypervolume(front, {}, objectives) == volume);
    keep_undominated(front, objectives);
    RC_ASSERT(hypervolume(front, {}, objectives) == volume);
    for (const Value& value : front) {
      RC_ASSERT(std::ranges::count_if(front, [&](auto& other) { return covers(other, value); }) ==
                1);
    }
  });
}

TEST(Front, ExpectedUtilityEqualsAFineSum) {
  check_property(50, [] {
    const Front front = any_front(2);
    double sum = 0;
    for (int step = 0; step < 1000; ++step) {
      const double weight = (step + 0.5) / 1000;
      sum += best_utility(front, {weight, 1 - weight});
    }
    RC_ASSERT(std::abs(expected_utility(front, 2) - (sum / 1000)) < 1e-4);
  });
}

TEST(Front, ThinningDropsTheSmallestShareOfHypervolume) {
  Front front = {{10, 1}, {6, 5}, {5.5, 5.5}, {1, 10}};
  thin_out(front, 3, {}, 2);
  EXPECT_THAT(front, ElementsAre(Value{10, 1}, Value{5.5, 5.5}, Value{1, 10}));
}

// With an exact solver over a known set, linear support must be as good as the set at any weight.
TEST(Coverage, MatchesTheWholeSetAtEveryWeight) {
  check_property(100, [] {
    const std::size_t objectives = *rc::gen::element(2, 3, 4);
    const Front all = any_front(objectives);
    Coverage coverage(objectives, 0);
    while (const auto weights = coverage.next_weights()) {
      coverage.offer(std::ranges::max(all, {}, [&](auto& v) { return utility(*weights, v); }));
      coverage.close(*weights);
    }
    for (int trial = 0; trial < 200; ++trial) {
      Value weights{};
      for (std::size_t part = 0; part < objectives; ++part) {
        weights[part] = std::pow(Stream(trial).child(part).unit(), 3);
      }
      RC_ASSERT(best_utility(coverage.front(), weights) >= best_utility(all, weights) - 1e-9);
    }
  });
}

TEST(Coverage, LeavesOutAVectorThatOnlyTies) {
  Coverage coverage(2, 0);
  for (const Value& value : Front{{1, 1}, {2, 0}, {0, 2}}) coverage.offer(value);
  EXPECT_THAT(coverage.front(), UnorderedElementsAreArray(Front{{2, 0}, {0, 2}}));
}

TEST(ParetoArms, ChoosesEvenlyAmongTheUndominated) {
  // Action 2 is dominated by 1, and 4 is not legal. Action 3 is poor, but has hardly been tried.
  Row started = {1000, 1000, 1000, 1, 0};
  std::vector<Tally> tallies = {{0, 1000}, {0, 1000}, {0, 1000}, {0, 1}, {kNeverOpens, 0}};
  std::vector<float> means = {1, 0.5F, 0.4F, 0.3F, 9, 0, 0.5F, 0.4F, 0.1F, 9};
  started.resize(64);
  tallies.resize(64);
  means.resize(64);
  ParetoArms arms(5, 2);
  std::array<int, 5> counts{};
  for (int trial = 0; trial < 3000; ++trial) {
    ++counts[arms.choose({started.data(), tallies.data(), 5}, means.data(), 3001, 0.075F,
                         Stream(trial).bits())];
  }
  const auto a_third = testing::AllOf(testing::Gt(900), testing::Lt(1100));
  EXPECT_THAT(counts, ElementsAre(a_third, a_third, 0, a_third, 0));
}

}  // namespace
}  // namespace fogbench::objectives
