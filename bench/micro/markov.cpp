// The kernels of memoryless policies, the λ-discrepancy and policy evaluation. Items are calls,
// except that a simulation's are steps.

#include <fmt/format.h>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/markov/ascent.hpp"
#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/discrepancy.hpp"
#include "fogbench/solvers/markov/memory_learner.hpp"
#include "fogbench/solvers/markov/simulation.hpp"

namespace fogbench::markov {
namespace {

using Kernel = std::function<void(benchmark::State&, const EmissionForm&, const Controller&)>;

void add_kernel(std::string_view name, const std::string& domain, int memory, const Kernel& kernel,
                std::string_view more = "") {
  const auto run = [=](benchmark::State& state) {
    const std::shared_ptr<const Model> model = Domain(domain).model();
    const EmissionForm form(model->tabulation().table(),
                            domain == "tmaze" ? First::kEmit : First::kToken);
    Controller controller = Controller::uniform(form, memory);
    draw_rows(controller.chances, controller.choices(), 1, Stream(0));
    kernel(state, form, controller);
  };
  add_benchmark(fmt::format("markov/{}-{}/lanes/memory:{}{}", name, domain, memory, more), run)
      ->Unit(benchmark::kMicrosecond);
}

// Bytes are the terms of the policy's equations.
void count_calls(benchmark::State& state, const EmissionForm& form, int memory) {
  count_work(state, 1, sizeof(double) * static_cast<std::size_t>(form.terms(memory)));
}

template <class Kind>
void value_and_gradient(benchmark::State& state, const EmissionForm& form,
                        const Controller& controller) {
  Kind objective(form, controller.memory);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(objective.value(controller));
    benchmark::DoNotOptimize(objective.slope().gradient.data());
  }
  count_calls(state, form, controller.memory);
}

void discrepancy(benchmark::State& state, const EmissionForm& form, const Controller& controller) {
  Discrepancy measured(form, controller.memory, {0, 1});
  while (state.KeepRunning()) benchmark::DoNotOptimize(measured.measure(controller).q_uniform);
  count_calls(state, form, controller.memory);
}

// A whole iteration of memory learning: the discrepancy, its gradient and a step of Adam.
void learning(benchmark::State& state, const EmissionForm& form, const Controller& controller) {
  Numbers policy(controller.chances.size() / controller.memory);
  draw_rows(policy, form.actions(), 1, Stream(1));
  MemoryLearner learner(form, {.memory = controller.memory}, Stream(2));
  while (state.KeepRunning()) benchmark::DoNotOptimize(learner.iterate(policy));
  count_calls(state, form, controller.memory);
}

void simulation(benchmark::State& state, const EmissionForm& form, const Controller& controller,
                int threads) {
  constexpr std::uint64_t kEpisodes = 1 << 14;
  Simulation simulated(form, controller, Over::kObservations, 0.5, Stream(0));
  Team team(threads);
  for (std::uint64_t episodes = 0; state.KeepRunning();)
    simulated.play_until(episodes += kEpisodes, team);
  count_work(state, simulated.steps() / state.iterations(), 2 * sizeof(Cell));
}

void projection(benchmark::State& state, int width) {
  constexpr int kRows = 256;
  Numbers rows(static_cast<std::size_t>(kRows) * width);
  draw_rows(rows, 2, 1, Stream(0));
  Numbers moved;
  Numbers scratch;
  while (state.KeepRunning()) {
    moved = rows;
    for (std::size_t first = 0; first < moved.size(); first += width) {
      project_on_simplex(std::span(moved).subspan(first, width), scratch);
    }
    benchmark::DoNotOptimize(moved.data());
  }
  count_work(state, kRows, 2 * sizeof(double) * width);
}

void add_markov_family() {
  for (const std::string domain : {"tmaze", "tag", "rocksample"}) {
    add_kernel("discounted", domain, 1, value_and_gradient<DiscountedReturn>);
    add_kernel("average", domain, 1, value_and_gradient<AverageReward>);
    add_kernel("discrepancy", domain, 1, discrepancy);
    for (const int threads : thread_counts()) {
      add_kernel(
          "simulation", domain, 1,
          [=](auto& state, const auto& form, const auto& controller) {
            simulation(state, form, controller, threads);
          },
          fmt::format("/threads:{}", threads));
    }
  }
  for (const int memory : {2, 4, 8}) add_kernel("learning", "tmaze", memory, learning);
  add_kernel("learning", "tag", 2, learning);
  for (const int width : {4, 64}) {
    add_benchmark(fmt::format("markov/projection/lanes/choices:{}", width),
                  [=](benchmark::State& state) { projection(state, width); });
  }
}

const Registered<MicroEntry> kMarkov(
    {{.name = "markov", .summary = "Exact values, gradients and discrepancies of controllers"},
     add_markov_family});

}  // namespace
}  // namespace fogbench::markov
