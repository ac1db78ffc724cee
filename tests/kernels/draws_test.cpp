#include "fogbench/kernels/draws.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <vector>

namespace fogbench {
namespace {

constexpr std::size_t kDraws = 1 << 18;

// Draw number `skip` of each of kDraws lanes.
Row words(Stream stream, int skip = 0, Cell first_key = 0) {
  Row out(kDraws);
  for (std::size_t first = 0; first < kDraws; first += Vector::kLanes) {
    Draws<Vector> draw({stream, first_key}, first);
    for (int skipped = 0; skipped < skip; ++skipped) draw.bits();
    store(draw.bits(), &out[first]);
  }
  return out;
}

// How many deviations Pearson's statistic is from what equally likely cells would give.
double unevenness(std::size_t cells, const std::function<std::size_t(std::size_t)>& cell_of) {
  std::vector<double> counts(cells);
  for (std::size_t index = 0; index < kDraws; ++index) ++counts.at(cell_of(index));
  const double expected = static_cast<double>(kDraws) / static_cast<double>(cells);
  double statistic = 0;
  for (const double count : counts) statistic += (count - expected) * (count - expected) / expected;
  const auto freedom = static_cast<double>(cells - 1);
  return std::abs(statistic - freedom) / std::sqrt(2 * freedom);
}

void expect_independent(const Row& a, const Row& b) {
  for (const int shift : {0, 13, 26}) {
    EXPECT_LT(unevenness(4096,
                         [&](std::size_t i) {
                           return (((a[i] >> shift) & 63) * 64) + ((b[i] >> shift) & 63);
                         }),
              4.5)
        << "bits from " << shift;
  }
}

TEST(Draws, LanesAreIndependentAtEveryDistance) {
  for (const Cell distance : {1U, 2U, 16U, 64U, 2048U, 1U << 20, 1U << 31}) {
    SCOPED_TRACE(distance);
    expect_independent(words(Stream(1)), words(Stream(1), 0, distance));
  }
}

TEST(Draws, SuccessiveDrawsStepsAndSeedsAreIndependent) {
  expect_independent(words(Stream(2)), words(Stream(2), 1));
  expect_independent(words(Stream(2).child(0)), words(Stream(2).child(1)));
  expect_independent(words(Stream(2)), words(Stream(3)));
  expect_independent(words(Stream::for_episode(0, Purpose::kWorld, 0)),
                     words(Stream::for_episode(0, Purpose::kBelief, 0)));
}

TEST(Draws, OneLaneIsEvenAlongItsOwnSequence) {
  Draws draw({Stream(4)});
  EXPECT_LT(
      unevenness(29 * 29, [&](std::size_t) { return (draw.choice(29) * 29) + draw.choice(29); }),
      4.5);
}

TEST(Draws, NormalsFollowTheirDistribution) {
  std::vector<float> values(kDraws);
  for (std::size_t first = 0; first < kDraws; first += Vector::kLanes) {
    store(Draws<Vector>({Stream(5)}, first).normal(3, 2), &values[first]);
  }
  const auto below = [&](std::size_t i) { return std::erfc((3 - values[i]) / std::sqrt(8)) / 2; };
  EXPECT_LT(unevenness(1000, [&](std::size_t i) { return 1000 * below(i); }), 4.5);
  const auto far = std::ranges::count_if(values, [](float x) { return std::abs(x - 3) > 7; });
  EXPECT_NEAR(far, 4.6526e-4 * kDraws, 45);  // Beyond 3.5 deviations.
}

TEST(Draws, BernoulliHasItsProbabilityAndIsSureAtTheEnds) {
  std::array<std::size_t, 3> hits{};
  for (std::size_t first = 0; first < kDraws; first += Vector::kLanes) {
    Draws<Vector> draw({Stream(6)}, first);
    hits[0] += count_true(draw.bernoulli(0));
    hits[1] += count_true(draw.bernoulli(0.85));
    hits[2] += count_true(draw.bernoulli(1));
  }
  EXPECT_EQ(hits[0], 0);
  EXPECT_NEAR(hits[1], 0.85 * kDraws, 800);
  EXPECT_EQ(hits[2], kDraws);
}

TEST(Draws, ALaneDependsOnItsKeyAlone) {
  const Row all = words(Stream(7));
  const Row keys = {5000, 3, 77};
  Row keyed(keys.size());
  store(Draws<Vector>({.stream = Stream(7), .keys = keys.data()}, 0, 3).bits(), keyed.data(), 3);
  for (std::size_t lane = 0; lane < keys.size(); ++lane) {
    EXPECT_EQ(keyed[lane], all[keys[lane]]);
    EXPECT_EQ(Draws({Stream(7), keys[lane]}).bits(), all[keys[lane]]);
  }
}

}  // namespace
}  // namespace fogbench
