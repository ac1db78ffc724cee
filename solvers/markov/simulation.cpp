#include "fogbench/solvers/markov/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fogbench/domains/tabular/row_lanes.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench::markov {
namespace {

SparseRows sparse_rows(std::span<const double> dense, std::size_t width) {
  SparseRows rows;
  for (std::size_t first = 0; first < dense.size(); first += width) {
    rows.add_dense_row(dense.subspan(first, width));
  }
  return rows;
}

// Episodes that are played side by side. Their lengths are drawn first and sorted, so that those
// still running are always the first lanes.
struct Wave {
  std::vector<std::size_t> lengths;
  std::vector<std::int32_t> states;
  std::vector<std::int32_t> memories;
  std::vector<std::size_t> step_starts;  // Where each step's lanes begin in the two below.
  std::vector<std::int32_t> keys;
  std::vector<float> rewards;
};

}  // namespace

class Simulation::Lanes {
 public:
  Lanes(const EmissionForm& form, const Controller& controller, Over over)
      : discount_(form.discount()),
        actions_(form.actions()),
        memory_(controller.memory),
        over_states_(over == Over::kStates),
        start_(sparse_rows(form.start, form.states()), std::identity()),
        signals_(form.emissions, std::identity()),
        choices_(
            sparse_rows(controller.chances, controller.choices()),
            [&](int choice) { return ((choice / memory_) << kMemoryBits) + (choice % memory_); }),
        transitions_(form.transitions, std::identity()),
        rewards_(Table<float>::of(form.states() * actions_, [&](int pair) {
          return form.reward(pair / actions_, pair % actions_);
        })) {}

  // Returns the steps taken.
  std::uint64_t play(std::uint64_t episodes, Stream stream, Batch& batch) const {
    // Enough to fill the lanes, and few enough for the steps to fit the cache.
    const auto most = static_cast<std::uint64_t>(std::clamp(32768 * (1 - discount_), 16.0, 512.0));
    Wave wave;
    std::uint64_t steps = 0;
    for (std::uint64_t done = 0; done < episodes; done += most) {
      play_wave(std::min(most, episodes - done), stream.child(done), wave);
      for (std::size_t lane = 0; lane < wave.lengths.size(); ++lane) {
        for (std::size_t time = 0; time < wave.lengths[lane]; ++time) {
          const std::size_t at = wave.step_starts[time] + lane;
          batch.add(wave.keys[at], wave.rewards[at]);
        }
        batch.end();
      }
      steps += wave.keys.size();
    }
    return steps;
  }

 private:
  static constexpr int kMemoryBits = 6;
  static_assert(kMaxMemory <= 1 << kMemoryBits);

  void play_wave(std::size_t count, Stream stream, Wave& wave) const {
    wave.lengths.resize(count);
    const double rate = std::log(discount_);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const double unit = stream.child(0).child(lane).unit();
      wave.lengths[lane] = 1 + static_cast<std::size_t>(std::log(1 - unit) / rate);
    }
    std::ranges::sort(wave.lengths, std::greater());
    wave.keys.resize(std::reduce(wave.lengths.begin(), wave.lengths.end()));
    wave.rewards.resize(wave.keys.size());
    wave.step_starts.assign(1, 0);
    wave.states.resize(count);
    wave.memories.assign(count, 0);
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      Draws<Vector> draws({stream.child(1)}, first, lanes);
      store(start_.draw<Vector>(0, draws), &wave.states[first], lanes);
    });
    for (std::size_t time = 0; time < wave.lengths.front(); ++time) {
      while (wave.lengths[count - 1] <= time) --count;
      step(count, {stream.child(2 + time)}, wave);
      wave.step_starts.push_back(wave.step_starts.back() + count);
    }
  }

  void step(std::size_t count, const Noise& noise, Wave& wave) const {
    const std::size_t record = wave.step_starts.back();
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      Draws<Vector> draws(noise, first, lanes);
      const Int<Vector> state = load<Vector>(&wave.states[first], lanes);
      const Int<Vector> held = load<Vector>(&wave.memories[first], lanes);
      const Int<Vector> view = (signals_.draw<Vector>(state, draws) * memory_) + held;
      const Int<Vector> choice = choices_.draw<Vector>(view, draws);
      const Int<Vector> pair = (state * actions_) + (choice >> kMemoryBits);
      store(over_states_ ? (state * memory_) + held : view, &wave.keys[record + first], lanes);
      store(rewards_[pair], &wave.rewards[record + first], lanes);
      store(transitions_.draw<Vector>(pair, draws), &wave.states[first], lanes);
      store(choice & ((1 << kMemoryBits) - 1), &wave.memories[first], lanes);
    });
  }

  double discount_;
  int actions_;
  int memory_;
  bool over_states_;
  RowSampler start_;
  RowSampler signals_;
  RowSampler choices_;
  RowSampler transitions_;
  Table<float> rewards_;
};

Simulation::Simulation(const EmissionForm& form, const Controller& controller, Over over,
                       double lambda, Stream stream)
    : keys_(over == Over::kStates ? form.states() * controller.memory : controller.views()),
      stream_(stream),
      batches_(kBatches, Batch(1, lambda)) {
  if (keys_ > kMaxKeys) {
    throw UsageError(fmt::format("there are {} {} to value from episodes; the limit is {}", keys_,
                                 over == Over::kStates ? "states" : "observations", kMaxKeys));
  }
  if (form.discount() > kMaxSimulatedDiscount) {
    throw UsageError(fmt::format("simulation needs a discount of at most {}, and the model's is {}",
                                 kMaxSimulatedDiscount, form.discount()));
  }
  lanes_ = std::make_unique<const Lanes>(form, controller, over);
}

Simulation::~Simulation() = default;

void Simulation::play_until(std::uint64_t episodes, Team& team) {
  std::array<std::uint64_t, kBatches> steps{};
  team.run(kBatches, [&](std::size_t batch, int /*member*/) {
    const auto share = [&](std::uint64_t total) {
      return (total + kBatches - 1 - batch) / kBatches;
    };
    steps[batch] = lanes_->play(share(episodes) - share(episodes_),
                                stream_.child(batch).child(episodes_), batches_[batch]);
  });
  episodes_ = episodes;
  steps_ += std::reduce(steps.begin(), steps.end());
}

}  // namespace fogbench::markov
