// The exact Bayes filter, and a sarsop backup. `plain` is the filter's sparse loop, a belief at a
// time, and its items are belief updates.

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/belief/bayes_filter.hpp"
#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

constexpr int kActions = 4;
constexpr int kObservations = 8;

// A noisy walk on a ring with a noisy sensor. Every belief is dense, and every observation
// possible.
Tabular ring(int states) {
  constexpr int kSpread = 8;
  Tabular table;
  table.states = states;
  table.actions = kActions;
  table.observations = kObservations;
  table.group_starts = {0, states};
  table.start.assign(states, 1.0 / states);
  table.rewards.resize(table.pairs());
  for (int action = 0; action < kActions; ++action) {
    for (int state = 0; state < states; ++state) {
      std::array<SparseEntry, kSpread> next;
      for (int k = 0; k < kSpread; ++k) next[k] = {(state + action + k) % states, 1.0 / kSpread};
      table.transitions.add_unsorted_row(next);
      std::vector<double> seen(kObservations, 0.5 / kObservations);
      seen[state % kObservations] += 0.5;
      table.emissions.add_dense_row(seen);
    }
  }
  return table;
}

// Each filter has an action and an observation of its own.
struct Steps {
  explicit Steps(int filters) : actions(filters), observations(filters), groups(filters) {}

  void advance() {
    for (std::size_t filter = 0; filter < actions.size(); ++filter) {
      const std::uint64_t bits = Stream(++drawn).bits();
      actions[filter] = static_cast<int>(bits % kActions);
      observations[filter] = static_cast<int>(bits / kActions % kObservations);
    }
  }

  std::vector<int> actions;
  std::vector<int> observations;
  std::vector<int> groups;
  std::uint64_t drawn = 0;
};

void batched_filter(benchmark::State& state, int states, int filters) {
  const Tabular table = ring(states);
  Steps steps(filters);
  BayesFilter filter(table, filters);
  filter.reset(steps.groups);
  while (state.KeepRunning()) {
    steps.advance();
    filter.predict(steps.actions, steps.groups);
    benchmark::DoNotOptimize(filter.correct(steps.actions, steps.observations));
  }
  count_work(state, filters, 2 * sizeof(double) * states);
}

void plain_filter(benchmark::State& state, int states, int filters) {
  const Tabular table = ring(states);
  Steps steps(filters);
  std::vector beliefs(filters, table.start);
  std::vector<double> next;
  while (state.KeepRunning()) {
    steps.advance();
    for (int filter = 0; filter < filters; ++filter) {
      std::vector<double>& belief = beliefs[filter];
      next.assign(states, 0);
      for (int from = 0; from < states; ++from) {
        const SparseView row = table.transition(from, steps.actions[filter]);
        for (std::size_t k = 0; k < row.size(); ++k)
          next[row.indices[k]] += belief[from] * row.values[k];
      }
      for (int to = 0; to < states; ++to)
        next[to] *= table.emission(to, steps.actions[filter]).at(steps.observations[filter]);
      const double sum = std::accumulate(next.begin(), next.end(), 0.0);
      for (int to = 0; to < states; ++to) belief[to] = next[to] / sum;
    }
    benchmark::ClobberMemory();
  }
  count_work(state, filters, 2 * sizeof(double) * states);
}

// Items are the first backups of a search, whose bounds are already at hand.
void backups(benchmark::State& state, const std::string& domain) {
  constexpr int kBackups = 500;
  const std::shared_ptr<const Model> model = Domain(domain).model();
  auto solver = Registry<SolverEntry>::configure(fmt::format("sarsop:budget={}steps", kBackups));
  for (const char* bound : {"fib", "blind"}) benchmark::DoNotOptimize(model->bound(bound));
  while (state.KeepRunning())
    benchmark::DoNotOptimize(solver.entry->solve(*model, solver.options, {}).bracket.lower);
  state.SetItemsProcessed(state.iterations() * kBackups);
}

void add_tabular_family() {
  for (const int states : {64, 1024}) {
    for (const int filters : {1, 256}) {
      const auto name = [&](std::string_view kind) {
        return fmt::format("tabular/bayes/{}/states:{}/filters:{}", kind, states, filters);
      };
      add_benchmark(name("lanes"),
                    [=](benchmark::State& state) { batched_filter(state, states, filters); });
      add_benchmark(name("plain"),
                    [=](benchmark::State& state) { plain_filter(state, states, filters); });
    }
  }
  for (const std::string domain : {"tag", "rocksample"}) {
    add_benchmark(fmt::format("tabular/sarsop-{}/lanes", domain),
                  [=](benchmark::State& state) { backups(state, domain); });
  }
}

const Registered<MicroEntry> kTabular({{.name = "tabular",
                                        .summary = "The exact Bayes filter and sarsop's backups"},
                                       add_tabular_family});

}  // namespace
}  // namespace fogbench
