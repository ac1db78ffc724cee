#include "fogbench/solvers/belief/particle_filter.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <set>

#include "fogbench/bench/study/filter_run.hpp"
#include "fogbench/domains/rules_model.hpp"
#include "fogbench/solvers/belief/kalman.hpp"

namespace fogbench {
namespace {

template <class Value>
double mean_of(const ParticleFilter& filter, std::size_t column, Value value) {
  double mean = 0;
  filter.for_each_weight([&](std::size_t particle, double weight) {
    mean += weight * value(filter.states().at(column, particle));
  });
  return mean;
}

// One filter, shown whatever evidence a test likes.
class Tracker {
 public:
  Tracker(std::shared_ptr<const Model> model, const FilterSettings& settings, RowView visible = {})
      : model_(std::move(model)), filter(*model_, settings) {
    filter.reset(visible, Stream(0), team_);
  }
  void show(Cell action, Cell observation, RowView visible = {}) {
    filter.update({Row{action}, Row{observation}, visible}, Stream(++steps_), team_);
  }
  [[nodiscard]] double chance_of(Cell state) const {
    return mean_of(filter, 0, [&](Cell held) { return held == state ? 1 : 0; });
  }

 private:
  std::shared_ptr<const Model> model_;
  Team team_{1};
  std::uint64_t steps_ = 0;

 public:
  ParticleFilter filter;
};

// The root mean square error of the filter's mean, in deviations of the exact belief.
double error_against_kalman(const char* text, const FilterSettings& settings, int steps) {
  Domain domain(text);
  const auto model = domain.model();
  KalmanFilter truth(LinearGaussian::from(domain.options()));
  FilterRun run(*model, settings, 1, 1, 1);
  double squares = 0;
  for (int step = 0; step < steps; ++step) {
    run.step();
    truth.update(run.worlds()[0].evidence().observation);
    const double mean = mean_of(run.filters()[0], 0, std::bit_cast<float, Cell>);
    squares += std::pow(mean - truth.mean()[0], 2) / truth.covariance(0, 0);
  }
  return std::sqrt(squares / steps);
}

TEST(Kalman, MatchesAnUpdateWorkedByHand) {
  KalmanFilter filter(
      {.dimension = 1, .decay = 0.5, .initial_deviation = 2, .sensor_deviation = 1});
  filter.update(Row{std::bit_cast<Cell>(3.0F)});  // The prior variance is 2, so the gain is 2/3.
  EXPECT_NEAR(filter.mean()[0], 2, 1e-12);
  EXPECT_NEAR(filter.covariance(0, 0), 2.0 / 3, 1e-12);
}

TEST(ParticleFilter, ErrorAgainstKalmanFallsWithTheRootOfTheCount) {
  for (const auto& [count, steps] : {std::pair{1e3, 100}, {1e5, 20}, {1e7, 2}}) {
    const FilterSettings settings{.count = static_cast<std::size_t>(count), .resample_below = 1};
    EXPECT_LT(error_against_kalman("linear-gaussian", settings, steps) * std::sqrt(count), 4)
        << count;
  }
}

TEST(ParticleFilter, TracksCoupledDimensionsWithEachResampler) {
  for (int scheme = 0; scheme < 4; ++scheme) {
    const FilterSettings settings{.count = 20'000, .resampler = static_cast<Resampler>(scheme)};
    EXPECT_LT(
        error_against_kalman(
            "linear-gaussian:dimension=3,decay=0.5,coupling=0.4,sensor_deviation=2", settings, 20),
        0.03);
  }
}

TEST(ParticleFilter, AgreesWithBayesOnTigerWhetherOrNotItResamples) {
  for (const double resample_below : {0.0, 0.5, 1.0}) {
    for (const bool rejection : {false, true}) {
      Tracker tiger(Domain("tiger").model(),
                    {.count = 50'000, .resample_below = resample_below, .rejection = rejection});
      double odds = 1;
      for (const Cell heard : {0, 0, 1, 0}) {
        tiger.show(0, heard);
        odds *= heard == 0 ? 0.85 / 0.15 : 0.15 / 0.85;
        EXPECT_NEAR(tiger.chance_of(0), odds / (1 + odds), 0.02);
      }
    }
  }
}

TEST(ParticleFilter, AgreesWithBayesOnRockSample) {
  const Row start = {0, 3};
  Tracker field(Domain("rocksample").model(), {.count = 50'000}, start);
  const std::array<double, 3> distances = {std::sqrt(13), 2, std::sqrt(13)};
  std::array<double, 3> odds = {1, 1, 1};
  for (const auto& [rock, good] :
       {std::pair{0, true}, {1, false}, {2, true}, {0, false}, {2, true}}) {
    field.show(5 + rock, good ? 1 : 2, start);
    const double truth = (1 + std::exp2(-distances[rock] / 20)) / 2;
    odds[rock] *= std::pow(truth / (1 - truth), good ? 1 : -1);
    for (int other = 0; other < 3; ++other) {
      EXPECT_NEAR(mean_of(field.filter, 2, [&](Cell rocks) { return (rocks >> (5 + other)) & 1U; }),
                  odds[other] / (1 + odds[other]), 0.025);
    }
  }
}

TEST(ParticleFilter, ExchangeKeepsAFewParticlesAliveOnManyRocks) {
  const auto model = Domain("rocksample:size=25,layout_seed=1").model();
  const Row start = {0, 12};
  Tracker field(model, {.count = 1000, .resample_below = 1}, start);
  for (Cell round = 0; round < 60; ++round) field.show(5 + (round % 12), 1, start);
  // The last rock was never checked.
  EXPECT_NEAR(mean_of(field.filter, 2, [](Cell rocks) { return (rocks >> 29) & 1U; }), 0.5, 0.3);
  std::set<Cell> distinct(field.filter.states().column(2), field.filter.states().column(2) + 1000);
  EXPECT_GT(distinct.size(), 500);
}

// A hidden number that never changes. Each action brings about one of a filter's hard cases.
struct Secret {
  enum : Cell { kReveal, kWhisper, kEnd, kEndIfOdd, kNonsense, kGamble };
  static Facts facts() { return {.action_count = 6, .observation_count = 100}; }
  static int initial(Draws<>& draw) { return draw.choice(40); }
  static Outcome<> step(int& number, int action, Draws<>& draw) {
    if (action == kGamble) number = draw.choice(40);
    return {number, 0, action == kEnd || (action == kEndIfOdd && number % 2 == 1)};
  }
  static float log_likelihood(int number, int action, int seen) {
    if (action == kWhisper) return number == seen ? -700 : -730;
    if (action == kNonsense) return std::nanf("");
    if (action == kReveal || action == kGamble) return number == seen ? 0 : -kInfinity;
    return 0;
  }
  static int bin(int number) { return number; }
};

TEST(ParticleFilter, KeepsWeightsNearMachinePrecision) {
  Tracker secret(make_model(Secret()), {.count = 5000, .resample_below = 0});
  secret.show(Secret::kWhisper, 7);
  secret.show(Secret::kWhisper, 8);  // 8 was e^-30 as likely as 7, and is level again.
  EXPECT_NEAR(secret.chance_of(8), 0.5, 0.1);
  EXPECT_NEAR(secret.chance_of(7) + secret.chance_of(8), 1, 1e-9);
}

TEST(ParticleFilter, DropsParticlesForWhichTheEpisodeWouldHaveEnded) {
  Tracker secret(make_model(Secret()), {.count = 5000});
  secret.show(Secret::kEndIfOdd, 0);
  EXPECT_EQ(mean_of(secret.filter, 0, [](Cell number) { return number % 2; }), 0);
  EXPECT_EQ(secret.filter.depletions(), 0);
}

TEST(ParticleFilter, CountsADepletionAndKeepsItsWeightsWhenNothingExplainsAStep) {
  for (const Cell action : {Secret::kReveal, Secret::kNonsense, Secret::kEnd}) {
    Tracker secret(make_model(Secret()), {.count = 5000, .resample_below = 0});
    secret.show(Secret::kWhisper, 7);
    secret.show(action, 99);
    EXPECT_EQ(secret.filter.depletions(), 1);
    EXPECT_NEAR(secret.chance_of(7), 1, 1e-9) << action;
  }
}

TEST(ParticleFilter, RecoversAStateThatItHadLost) {
  for (const Cell action : {Secret::kReveal, Secret::kGamble}) {
    int recovered = 0;
    for (Cell number = 0; number < 40; ++number) {
      Tracker secret(make_model(Secret()), {.count = 40});
      secret.show(action, number);
      recovered += secret.filter.depletions() == 1 && secret.chance_of(number) > 0.999 ? 1 : 0;
    }
    EXPECT_GE(recovered, 5) << action;
  }
}

TEST(ParticleFilter, KldSizeFollowsTheOccupiedBins) {
  Tracker secret(make_model(Secret()), {.count = 5000, .kld_error = 0.05, .least_count = 10});
  secret.show(Secret::kEndIfOdd, 0);
  EXPECT_EQ(secret.filter.size(), 302);  // Chi-square's 95% point at 19 degrees is 30.14.
  secret.show(Secret::kReveal, 4);
  EXPECT_EQ(secret.filter.size(), 38);  // One bin counts as two.
  EXPECT_NEAR(secret.chance_of(4), 1, 1e-9);
}

TEST(ParticleFilter, TakesAtMostSixteenBytesAParticleForOneFloat) {
  const auto model = Domain("linear-gaussian").model();
  for (const std::size_t count : {256, 1'000'000}) {
    EXPECT_LE(FilterSettings{.count = count}.bytes(*model), 16 * count);
  }
}

}  // namespace
}  // namespace fogbench
