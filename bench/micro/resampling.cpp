// Each resampler, from weights to ancestors, from the first-level cache to main memory.
// `spread` is the standard deviation of the log weights: 0 is even and 8 is degenerate.

#include <fmt/format.h>

#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/bench/micro/plain_filter.hpp"

namespace fogbench {
namespace {

// One set of weights, as each side holds them once they are normalised.
struct WeightSet {
  WeightSet(std::size_t count, double spread, PlainEngine& engine) : logs(count), linear(count) {
    boost::random::normal_distribution<double> normal;
    double sum = 0;
    for (std::size_t index = 0; index < count; ++index) {
      logs[index] = static_cast<float>(spread * normal(engine));
      sum += linear[index] = std::exp(logs[index]);
    }
    for (double& weight : linear) weight /= sum;
    for (std::size_t block = 0; block < block_count(count); ++block) {
      blocks.push_back(weigh_block(block_of(std::span(logs), block)));
    }
  }

  AlignedVector<float> logs;
  std::vector<BlockWeight> blocks;
  std::vector<double> linear;
};

void run(benchmark::State& state, Resampler resampler, bool plain, std::size_t count, int spread) {
  // Small sets take turns, or the branch predictor would learn the plain loop's one answer.
  PlainEngine engine;
  std::vector<WeightSet> sets;
  while (sets.size() * count < 64'000) sets.emplace_back(count, spread, engine);

  AlignedVector<Cell> ancestors(count);
  const std::function adopt = [&](const Brood& brood) {
    const auto first = static_cast<Cell>(brood.block * kBlockSize);
    std::ranges::transform(brood.ancestors, &ancestors[brood.first],
                           [first](Cell within) { return first + within; });
  };
  Team team(1);
  for (std::uint64_t round = 0; state.KeepRunning(); ++round) {
    const WeightSet& set = sets[round % sets.size()];
    if (plain) {
      plain_resample(resampler, set.linear, engine, ancestors);
    } else {
      resample(resampler, {set.logs, set.blocks}, count, Stream(round), team, adopt);
    }
    benchmark::DoNotOptimize(ancestors.data());
  }
  count_work(state, count, sizeof(Cell) + (plain ? sizeof(double) : sizeof(float)));
}

void add_resampling_family() {
  for (std::size_t scheme = 0; scheme < kResamplerNames.size(); ++scheme) {
    for (const int spread : {0, 1, 8}) {
      for (const std::size_t count : {1'000, 100'000, 10'000'000}) {
        for (const bool plain : {false, true}) {
          add_benchmark(
              fmt::format("resample/{}/{}/particles:{}/spread:{}", kResamplerNames[scheme],
                          plain ? "plain" : "lanes", count, spread),
              [=](benchmark::State& state) {
                run(state, static_cast<Resampler>(scheme), plain, count, spread);
              });
        }
      }
    }
  }
}

const Registered<MicroEntry> kResample({{.name = "resample", .summary = "Resamplers"},
                                        add_resampling_family});

}  // namespace
}  // namespace fogbench
