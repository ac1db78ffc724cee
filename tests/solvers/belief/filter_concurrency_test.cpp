#include <gtest/gtest.h>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/belief/filter_batch.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {
namespace {

// Every particle and weight after a few steps.
std::vector<double> outcome(const char* domain, const FilterSettings& settings, std::size_t filters,
                            int threads) {
  const auto model = Domain(domain).model();
  World world(*model, Stream(1));
  FilterBatch batch(*model, settings, filters, threads);
  batch.reset(std::vector(filters, world.visible()), Stream(2));
  for (Cell step = 0; step < 4; ++step) {
    world.step(Row{static_cast<Cell>(model->info().actions.count - 1)});
    batch.update(std::vector(filters, world.evidence()), Stream(3).child(step));
  }
  std::vector<double> values;
  for (const ParticleFilter& filter : batch.filters()) {
    filter.for_each_weight([&](std::size_t particle, double weight) {
      values.push_back(weight);
      for (const Cell cell : filter.states().row(particle)) values.push_back(cell);
    });
  }
  return values;
}

void expect_same_on_any_threads(const char* domain, const FilterSettings& settings,
                                std::size_t filters = 1) {
  const std::vector<double> serial = outcome(domain, settings, filters, 1);
  for (const int threads : {2, 3, 16}) {
    EXPECT_TRUE(outcome(domain, settings, filters, threads) == serial) << threads << " threads";
  }
}

TEST(FilterConcurrency, OneLargeFilterWithEachResampler) {
  for (int scheme = 0; scheme < 4; ++scheme) {
    expect_same_on_any_threads("linear-gaussian",
                               {.count = 20'011, .resampler = static_cast<Resampler>(scheme)});
  }
}

TEST(FilterConcurrency, DegenerateWeightsKldSizingAndExchange) {
  expect_same_on_any_threads("linear-gaussian:sensor_deviation=0.0001", {.count = 20'000});
  expect_same_on_any_threads("linear-gaussian", {.count = 20'000, .kld_error = 0.002});
  expect_same_on_any_threads("rocksample", {.count = 10'001, .resample_below = 1});
}

TEST(FilterConcurrency, ManySmallFiltersOrAFewLargeOnes) {
  expect_same_on_any_threads("linear-gaussian", {.count = 50}, 400);
  expect_same_on_any_threads("linear-gaussian", {.count = 10'000}, 3);
}

}  // namespace
}  // namespace fogbench
