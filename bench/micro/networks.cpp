// The networks on RockSample(15,15), by the size of their batch. Items are beliefs, or steps.

#include <fmt/format.h>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/learnt/guidance/brain.hpp"
#include "fogbench/solvers/learnt/ppo/runner.hpp"

namespace fogbench {
namespace {

using learnt::Brain;

constexpr std::string_view kDomain = "rocksample:size=15,rocks=15";
enum class Job : std::uint8_t { kRead, kEvaluate, kGradient };

void time_appraiser(benchmark::State& state, std::string_view method, Job job, std::size_t count) {
  const auto model = Domain(kDomain).model();
  Options options = Registry<MethodEntry>::configure(method).options;
  const Brain brain = Brain::untrained(method, *model, options, 0);
  const Crowd particles(*model, brain.particles);
  const Brain::Reader read = brain.reader(*model);
  const std::size_t actions = model->info().actions.count;
  learnt::Lessons lessons{{}, std::vector(count * actions, 0.05F), std::vector(count, 1.0F)};
  const auto read_all = [&] {
    lessons.beliefs = {};
    while (lessons.beliefs.count < count) {
      read(particles.states.view(), particles.histories.view(), lessons.beliefs);
    }
  };
  read_all();
  learnt::Appraisal appraisal;
  while (state.KeepRunning()) {
    if (job == Job::kRead) read_all();
    if (job == Job::kEvaluate) brain.appraise(lessons.beliefs, actions, appraisal);
    if (job == Job::kGradient) benchmark::DoNotOptimize(brain.network->gradient(lessons, 1));
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
}

void time_ppo(benchmark::State& state, Job job) {
  constexpr std::size_t kSide = 32;
  const auto model = Domain(kDomain).model();
  auto agent = learnt::Agent::untrained(
      *model, Registry<MethodEntry>::configure("ppo:agent=discrepancy,width=64").options, 0);
  agent.return_scale = 1;
  learnt::Runner runner(*model, agent, {.lanes_each = kSide, .steps = kSide}, Stream(0));
  runner.play();
  runner.assess();
  while (state.KeepRunning()) {
    if (job == Job::kEvaluate) runner.play();
    if (job == Job::kGradient)
      benchmark::DoNotOptimize(agent.network->gradient(runner.minibatch(0), {}));
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kSide * kSide));
}

void add_networks_family() {
  if (!learnt::has_networks()) return;
  for (const std::string_view method : {learnt::kBetaZero, learnt::kGammaZero}) {
    const auto add = [&](std::string_view name, Job job, std::size_t count) {
      add_benchmark(fmt::format("network/{}/{}/batch:{}", method, name, count),
                    [=](auto& state) { time_appraiser(state, method, job, count); });
    };
    add("read", Job::kRead, 16);
    for (const std::size_t count : {1, 16, 64, 256}) add("evaluate", Job::kEvaluate, count);
    add("gradient", Job::kGradient, 128);
  }
  add_benchmark("network/ppo/play", [](auto& state) { time_ppo(state, Job::kEvaluate); });
  add_benchmark("network/ppo/gradient", [](auto& state) { time_ppo(state, Job::kGradient); });
}

const Registered<MicroEntry> kNetworks({{.name = "networks", .summary = "Neural networks"},
                                        add_networks_family});

}  // namespace
}  // namespace fogbench
