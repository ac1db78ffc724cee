#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "fogbench/kernels/bits.hpp"
#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {
namespace {

template <class T>
T last_lane(const Pack<T, 2>& values) {
  std::array<T, Simd<2>::kLanes> lanes{};
  store(values, lanes.data());
  return lanes.back();
}

using Reals = Real<Simd<2>>;

TEST(Lanes, PartialPacksTouchNothingPastTheirCount) {
  for (std::size_t count = 1; count <= Simd<2>::kLanes; ++count) {
    std::vector<std::int32_t> from(count);
    std::iota(from.begin(), from.end(), 7);
    std::vector<std::int32_t> to(count + 1, -1);
    const Int<Simd<2>> values = load<Simd<2>>(from.data(), count);
    store(values, to.data(), count);
    EXPECT_EQ(last_lane(values), count == Simd<2>::kLanes ? from.back() : from.front());
    from.push_back(-1);
    EXPECT_EQ(to, from);
  }
}

TEST(Lanes, ExpAndLogFollowTheStandardLibraryToTheEdges) {
  for (const float x : {-80.0F, -3.5F, 0.0F, 1e-3F, 20.0F, 88.0F}) {
    EXPECT_NEAR(last_lane(exp(Reals(x))) / std::exp(x), 1, 1e-6) << x;
    EXPECT_NEAR(last_lane(log(Reals(std::exp(x)))), x, 1e-5) << x;
  }
  EXPECT_EQ(last_lane(exp(Reals(1000))), kInfinity);
  EXPECT_EQ(last_lane(exp(Reals(-1000))), 0);
  EXPECT_EQ(last_lane(exp(Reals(-kInfinity))), 0);
  EXPECT_TRUE(std::isnan(last_lane(exp(Reals(std::nanf(""))))));
  EXPECT_EQ(last_lane(log(Reals(0))), -kInfinity);
  EXPECT_EQ(last_lane(log(Reals(kInfinity))), kInfinity);
  EXPECT_TRUE(std::isnan(last_lane(log(Reals(-1)))));
}

TEST(Lanes, HalfToTheFollowsExp2) {
  EXPECT_EQ(half_to_the(0.0F), 1);
  for (int step = 0; step < 1000; ++step) {
    const float power = 0.1013F * static_cast<float>(step);
    EXPECT_NEAR(half_to_the(power) / std::exp2(-double{power}), 1, 3e-7) << power;
    EXPECT_FLOAT_EQ(largest_lane(half_to_the<Real<Vector>>(power)), half_to_the(power));
  }
}

TEST(Lanes, NormalQuantileInvertsTheErrorFunction) {
  for (const float centred : {-0.9999999F, -0.999F, -0.5F, 0.1F, 0.95F, 0.99999F}) {
    const double z = last_lane(normal_quantile<Reals>(centred));
    EXPECT_NEAR(std::erfc(std::abs(z) / std::sqrt(2)) / (1 - std::abs(centred)), 1, 1e-4)
        << centred;
    EXPECT_GT(z * centred, 0);
  }
}

TEST(Table, ReadsEverySizeAndIsSafeOutOfRange) {
  for (const int size : {1, 8, 9, 16, 17, 32, 33, 64, 65, 1000}) {
    const auto table = Table<std::int32_t>::of(size, [](int index) { return (3 * index) + 1; });
    for (int index = 0; index < size; ++index) {
      ASSERT_EQ(last_lane(table[Int<Simd<2>>(index)]), (3 * index) + 1) << size;
      ASSERT_EQ(table[index], (3 * index) + 1);
    }
    EXPECT_LE(last_lane(table[Int<Simd<2>>(-1'000'000)]), 3 * size);
  }
}

TEST(Bits, NthListsTheMembersInOrder) {
  for (std::uint64_t trial = 0; trial < 200; ++trial) {
    const int limit = 1 + static_cast<int>(trial % 64);
    const std::uint64_t members = Stream(trial).bits() >> (64 - limit);
    const Bits<Scalar, 2> set{{static_cast<Cell>(members), static_cast<Cell>(members >> 32)}};
    int rank = 0;
    for (int member = 0; member < limit; ++member) {
      ASSERT_EQ(set.contains(member), ((members >> member) & 1) != 0);
      if (!set.contains(member)) continue;
      ASSERT_EQ(set.nth(rank, limit), member);
      ASSERT_EQ(last_lane(Bits<Simd<2>, 2>::everywhere(set).nth(rank++, limit)), member);
    }
    ASSERT_EQ(set.size(), rank);
  }
}

TEST(Columns, PackAndGatherMoveWholeRows) {
  constexpr std::size_t kCount = 150;
  Buffer from(2, kCount);
  Row flags(kCount);
  Row kept;
  for (Cell lane = 0; lane < kCount; ++lane) {
    from.view().at(0, lane) = lane;
    from.view().at(1, lane) = 1000 + lane;
    flags[lane] = Stream(lane).bits() % (lane < 70 ? 2 : 7);
    if (flags[lane] == 1) kept.push_back(lane);
  }
  Buffer gathered(2, kCount);
  gather_lanes(from.view(), kCount, kept, gathered.view());
  ASSERT_EQ(pack_lanes(from.view(), flags, 1, from.view()), kept.size());
  for (std::size_t lane = 0; lane < kept.size(); ++lane) {
    EXPECT_THAT(from.view().row(lane), testing::ElementsAre(kept[lane], 1000 + kept[lane]));
    EXPECT_EQ(gathered.view().row(lane), from.view().row(lane));
  }
}

}  // namespace
}  // namespace fogbench
