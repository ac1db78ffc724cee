// The step and the rollouts of every registered domain. `plain` runs the same rules one lane at a
// time, and items are model steps.

#include <fmt/format.h>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/domains/domain.hpp"

namespace fogbench {
namespace {

constexpr std::size_t kLanes = 64;  // A wave.

// A wave at the start of an episode.
struct Wave {
  explicit Wave(const Model& model)
      : states(model.info().state_width, kLanes), histories(model.info().history_width, kLanes) {
    model.initial(states.view(), kLanes, {});
  }
  Buffer states;
  Buffer histories;
};

void step(benchmark::State& state, const Model& model, std::size_t width) {
  const ModelInfo& info = model.info();
  Wave wave(model);
  Buffer actions(info.actions.width, kLanes);
  Buffer next(info.state_width, kLanes);
  Buffer observations(info.observations.width, kLanes);
  RealBuffer rewards(info.objectives, kLanes);
  AlignedVector<Cell> ended(kLanes);
  model.act(kLegalPolicy, model.known(wave.states.view(), wave.histories.view()), actions.view(),
            kLanes, {Stream(1)});
  for (std::uint64_t round = 0; state.KeepRunning(); ++round) {
    for (Cell first = 0; first < kLanes; first += width) {
      model.step(
          {wave.states.view().from(first), actions.view().from(first), next.view().from(first),
           observations.view().from(first), rewards.view().from(first), &ended[first]},
          width, {Stream(round), first});
    }
  }
  count_work(state, kLanes,
             sizeof(Cell) * ((2 * info.state_width) + info.actions.width + info.observations.width +
                             info.objectives + 1));
}

void roll_out(benchmark::State& state, const Model& model, PolicyId policy, std::size_t width) {
  Wave wave(model);
  const AlignedVector<Cell> steps_left(kLanes, model.info().horizon);
  RealBuffer returns(model.info().objectives, kLanes);
  std::int64_t steps = 0;
  for (std::uint64_t round = 0; state.KeepRunning(); ++round) {
    for (Cell first = 0; first < kLanes; first += width) {
      const RolloutBatch batch{wave.states.view().from(first), wave.histories.view().from(first),
                               &steps_left[first], returns.view().from(first)};
      steps +=
          static_cast<std::int64_t>(model.rollout(policy, batch, width, {Stream(round), first}));
    }
  }
  state.SetItemsProcessed(steps);
  state.SetBytesProcessed(steps *
                          static_cast<std::int64_t>(sizeof(Cell) * model.info().state_width));
}

void add_domains_family() {
  for (const std::string& domain : Registry<DomainEntry>::examples()) {
    const std::shared_ptr<const Model> model = Domain(domain).model();
    for (const auto& [kind, width] : {std::pair{"lanes", kLanes}, std::pair{"plain", 1UL}}) {
      add_benchmark(fmt::format("step/{}/{}", domain, kind),
                    [model, lanes = width](auto& state) { step(state, *model, lanes); });
      for (PolicyId policy = 0; policy < model->info().policies.size(); ++policy) {
        add_benchmark(fmt::format("rollout/{}/{}/{}", domain, model->info().policies[policy], kind),
                      [=, lanes = width](auto& state) { roll_out(state, *model, policy, lanes); });
      }
    }
  }
}

const Registered<MicroEntry> kDomains({{.name = "domains", .summary = "Steps and rollouts"},
                                       add_domains_family});

}  // namespace
}  // namespace fogbench
