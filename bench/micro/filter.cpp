// The stages of a particle filter and its whole update, on the linear-Gaussian model, with
// systematic resampling at every step.

#include <fmt/format.h>

#include <bit>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/bench/micro/plain_filter.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/belief/filter_batch.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {
namespace {

constexpr std::array<std::size_t, 5> kSizes = {1'000, 10'000, 100'000, 1'000'000, 10'000'000};
constexpr std::array<Cell, 1> kZero = {0};  // The only action, and an observation of 0.

// The data that each stage works on, as one update leaves it.
class Stages {
 public:
  explicit Stages(std::size_t count)
      : count_(count), states_(1, count), spare_(1, count), logs_(count), ancestors_(count) {
    model_->initial(states_.view(), count, {});
    std::vector<BlockWeight> blocks;
    for (std::size_t block = 0; block < block_count(count); ++block) {
      likelihood(block);
      blocks.push_back(weigh_block(logs(block)));
    }
    Team team(1);
    resample(
        Resampler::kSystematic, {logs_, blocks}, count, Stream(0), team, [&](const Brood& brood) {
          std::ranges::transform(brood.ancestors, &ancestors_[brood.first],
                                 [&](Cell within) { return (brood.block * kBlockSize) + within; });
        });
  }

  void propagate(std::size_t block) {
    const Columns states = states_.view().from(block * kBlockSize);
    model_->step({states, repeated(kZero), states, {}, rewards_.view(), ended_.data()},
                 logs(block).size(), {Stream(++round_)});
  }
  void likelihood(std::size_t block) {
    model_->log_likelihood(states_.view().from(block * kBlockSize), repeated(kZero),
                           repeated(kZero), logs(block).data(), logs(block).size());
  }
  void normalise(std::size_t block) {
    combine_log_weights(logs(block), nullptr, 0, ended_.data());
    benchmark::DoNotOptimize(weigh_block(logs(block)));
  }
  void gather(std::size_t block) {
    gather_lanes(states_.view(), count_, block_of(std::span(ancestors_), block),
                 spare_.view().from(block * kBlockSize));
  }

 private:
  std::span<float> logs(std::size_t block) { return block_of(std::span(logs_), block); }

  std::shared_ptr<const Model> model_ = Domain("linear-gaussian").model();
  std::size_t count_;
  Buffer states_;
  Buffer spare_;
  AlignedVector<float> logs_;
  AlignedVector<Cell> ancestors_;
  RealBuffer rewards_{1, kBlockSize};
  AlignedVector<Cell> ended_ = AlignedVector<Cell>(kBlockSize);
  std::uint64_t round_ = 0;
};

// `columns` is how many values the stage reads and writes for each particle.
void add_stage(const std::string& name, std::size_t columns, void (Stages::*stage)(std::size_t),
               const std::function<void(PlainFilter&)>& plain) {
  for (const std::size_t count : kSizes) {
    add_benchmark(fmt::format("stage/{}/lanes/particles:{}", name, count), [=](auto& state) {
      Stages stages(count);
      while (state.KeepRunning()) {
        for (std::size_t block = 0; block < block_count(count); ++block) (stages.*stage)(block);
      }
      count_work(state, count, columns * sizeof(float));
    });
    add_benchmark(fmt::format("stage/{}/plain/particles:{}", name, count), [=](auto& state) {
      PlainFilter filter(count);
      while (state.KeepRunning()) plain(filter);
      count_work(state, count, columns * sizeof(double));
    });
  }
}

// An update reads and writes the state twice, and the weight once.
constexpr std::size_t kUpdateColumns = 6;

void update_lanes(benchmark::State& state, std::size_t count, std::size_t filters, int threads) {
  const auto model = Domain("linear-gaussian").model();
  World world(*model, Stream(0));
  FilterBatch batch(*model, {.count = count, .resample_below = 1}, filters, threads);
  batch.reset(std::vector<RowView>(filters), Stream(0));
  world.step(kZero);
  const std::vector<Evidence> evidence(filters, world.evidence());
  for (std::uint64_t round = 1; state.KeepRunning(); ++round) {
    batch.update(evidence, Stream(round));
    world.step(kZero);
  }
  count_work(state, count * filters, kUpdateColumns * sizeof(float));
}

void update_plain(benchmark::State& state, std::size_t count, std::size_t filters) {
  const auto model = Domain("linear-gaussian").model();
  World world(*model, Stream(0));
  std::vector<PlainFilter> batch;
  while (batch.size() < filters) batch.emplace_back(count, batch.size());
  while (state.KeepRunning()) {
    world.step(kZero);
    for (PlainFilter& filter : batch) {
      filter.update(std::bit_cast<float>(world.evidence().observation.front()));
    }
  }
  count_work(state, count * filters, kUpdateColumns * sizeof(double));
}

void add_update(const std::string& name, std::size_t count, std::size_t filters) {
  for (const int threads : thread_counts()) {
    add_benchmark(fmt::format("update/{}/lanes/particles:{}/threads:{}", name, count, threads),
                  [=](auto& state) { update_lanes(state, count, filters, threads); });
  }
  add_benchmark(fmt::format("update/{}/plain/particles:{}/threads:1", name, count),
                [=](auto& state) { update_plain(state, count, filters); });
}

void add_filter_family() {
  add_stage("propagate", 2, &Stages::propagate, &PlainFilter::propagate);
  add_stage("likelihood", 2, &Stages::likelihood, [](PlainFilter& plain) { plain.likelihood(0); });
  add_stage("normalise", 2, &Stages::normalise, &PlainFilter::normalise);
  add_stage("gather", 3, &Stages::gather, &PlainFilter::gather);
  for (const std::size_t count : kSizes) add_update("single", count, 1);
  for (const std::size_t count : {32, 256, 2048}) add_update("batch-of-4096", count, 4096);
}

const Registered<MicroEntry> kFilter({{.name = "filter", .summary = "Particle filters"},
                                      add_filter_family});

}  // namespace
}  // namespace fogbench
