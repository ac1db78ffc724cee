// What taking a suggestion costs. Items are states for the likelihood, particles for `hear`, steps
// for the exact belief, and beliefs for the policy.

#include <fmt/format.h>

#include <cmath>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/lanes.hpp"
#include "fogbench/solvers/advice/joint_belief.hpp"
#include "fogbench/solvers/advice/playbook.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench::advice {
namespace {

SuggesterTypes drifting_types(int count) {
  SuggesterTypes types{.numbers = {}, .prior = {}, .drift = count > 1 ? 0.05 : 0};
  for (int type = 1; type <= count; ++type) {
    types.numbers.push_back(type);
    types.prior.push_back(1.0 / count);
  }
  return types;
}

void plain_log_chances(ColumnsView<const float> values, Cell suggestion, const float* rationalities,
                       float* out, std::size_t count) {
  for (std::size_t lane = 0; lane < count; ++lane) {
    float best = values.at(0, lane);
    for (std::size_t a = 1; a < values.width; ++a) best = std::max(best, values.at(a, lane));
    float sum = 0;
    for (std::size_t a = 0; a < values.width; ++a) {
      sum += std::exp(rationalities[lane] * (values.at(a, lane) - best));
    }
    out[lane] = (rationalities[lane] * (values.at(suggestion, lane) - best)) - std::log(sum);
  }
}

void likelihood(benchmark::State& state, std::size_t actions, decltype(noisy_log_chances)* kernel) {
  constexpr std::size_t kLanes = Guide::kMostLanes;
  const RealColumns values = value_scratch(actions);
  for (std::size_t index = 0; index < actions * kLanes; ++index) {
    values.at(index / kLanes, index % kLanes) = static_cast<float>(10 * Stream(index).unit());
  }
  const std::vector<float> rationalities(kLanes, 2);
  std::vector<float> logs(kLanes);
  while (state.KeepRunning()) {
    kernel(values, 1, rationalities.data(), logs.data(), kLanes);
    benchmark::DoNotOptimize(logs.data());
  }
  count_work(state, kLanes, actions * sizeof(float));
}

void hear_in_particles(benchmark::State& state, std::size_t count) {
  const auto model = Domain("rocksample:size=15,rocks=15").model();
  const auto guide = bound_guide(*model, "mdp");
  const Likelihood chances(*guide, model->info().actions.count, drifting_types(5));
  Options options =
      Registry<BeliefEntry>::configure(fmt::format("particles:count={}", count)).options;
  const auto belief = particle_trust(*model, chances, options, 1);
  const World world(*model, Stream(0));
  for (std::uint64_t round = 0; state.KeepRunning(); ++round) {
    // Left to themselves the particles would become alike, and their look-ups too quick.
    state.PauseTiming();
    belief->reset(world.visible(), Stream(round));
    state.ResumeTiming();
    belief->hear(round % 3, Stream(round).child(2));
  }
  count_work(state, count, (model->info().state_width + 2) * sizeof(Cell));
}

void exact_steps(benchmark::State& state, const std::string& domain, int types) {
  constexpr int kSteps = 20;
  const auto model = Domain(domain).model();
  const auto guide = bound_guide(*model, "mdp");
  const LikelihoodTable chances(
      Likelihood(*guide, model->info().actions.count, drifting_types(types)), model->tabulation());
  JointBelief belief(model->tabulation(), drifting_types(types), &chances);
  World world(*model, Stream(0));
  for (std::uint64_t round = 0; state.KeepRunning(); ++round) {
    if (round % kSteps == 0) {
      world = World(*model, Stream(round));
      belief.reset(world.visible(), Stream(0));
    }
    // North or south, so that the episode goes on.
    const Cell action = Stream(round).bits() & 2U;
    belief.hear(action, Stream(0));
    world.step({&action, 1});
    belief.update(world.evidence(), Stream(0));
  }
  state.SetItemsProcessed(state.iterations());
}

// No belief comes twice, so the playbook's memory is of no help.
void best_vector(benchmark::State& state, int vectors, bool in_lanes) {
  constexpr int kStates = 29;
  AlphaPolicy policy{{std::vector(vectors, AlphaVector{0, std::vector<double>(kStates)})}};
  StreamEngine engine(Stream(0));
  for (AlphaVector& vector : policy.groups[0]) {
    for (double& value : vector.values) value = Stream(engine()).unit();
  }
  Tabular table;
  table.group_starts = {0, kStates};
  const Playbook playbook(policy, table);
  SparseRows belief;
  belief.add_dense_row(policy.groups[0][0].values);
  while (state.KeepRunning()) {
    belief.values[engine() % kStates] = Stream(engine()).unit();
    benchmark::DoNotOptimize(in_lanes ? as_int(playbook.best(0, belief.row(0)).action)
                                      : policy.best(0, belief.row(0))->action);
  }
  count_work(state, 1, sizeof(float) * vectors * kStates);
}

void add_advice_family() {
  for (const bool in_lanes : {true, false}) {
    const std::string_view kind = in_lanes ? "lanes" : "plain";
    for (const std::size_t actions : {5, 20}) {
      add_benchmark(fmt::format("advice/likelihood/{}/actions:{}", kind, actions),
                    [=](auto& state) {
                      likelihood(state, actions, in_lanes ? noisy_log_chances : plain_log_chances);
                    });
    }
    for (const int vectors : {64, 2048}) {
      add_benchmark(fmt::format("advice/policy/{}/vectors:{}", kind, vectors),
                    [=](auto& state) { best_vector(state, vectors, in_lanes); });
    }
  }
  for (const std::size_t count : {1024, 262144}) {
    add_benchmark(fmt::format("advice/hear/lanes/particles:{}", count),
                  [=](auto& state) { hear_in_particles(state, count); });
  }
  for (const int types : {1, 5}) {
    add_benchmark(fmt::format("advice/exact-tag/lanes/types:{}", types),
                  [=](auto& state) { exact_steps(state, "tag:variant=tag-ak25", types); });
    add_benchmark(fmt::format("advice/exact-rocksample/lanes/types:{}", types),
                  [=](auto& state) { exact_steps(state, "rocksample:variant=rs-ak20", types); });
  }
}

const Registered<MicroEntry> kAdvice({{.name = "advice", .summary = "Suggestions as observations"},
                                      add_advice_family});

}  // namespace
}  // namespace fogbench::advice
