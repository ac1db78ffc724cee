// Whole decisions at the initial belief, for every registered solver on every domain that it fits.
// Items are model steps or, for a solver that takes none, decisions.

#include <fmt/format.h>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/bench/study/player.hpp"

namespace fogbench {
namespace {

void decide(benchmark::State& state, const Setting& setting) {
  Player player(setting, 0);
  Episode episode = player.start(0, Budget::parse("10ms"));
  Effort effort;
  episode.decide();  // The first one touches the solver's memory.
  while (state.KeepRunning()) effort += episode.decide().effort;
  const auto items =
      effort.model_steps > 0 ? static_cast<std::int64_t>(effort.model_steps) : state.iterations();
  state.SetItemsProcessed(items);
  state.SetBytesProcessed(static_cast<std::int64_t>(effort.tree_bytes));
  state.counters["simulations_per_second"] = {static_cast<double>(effort.simulations),
                                              benchmark::Counter::kIsRate};
}

void add_solvers_family() {
  for (const DomainEntry* domain : Registry<DomainEntry>::entries()) {
    const std::shared_ptr<const Model> model = Domain(domain->about.name).model();
    for (const std::string& solver : Registry<SolverEntry>::examples()) {
      const auto choice = Registry<SolverEntry>::configure(solver);
      const SolverEntry entry = choice.entry->with(choice.options);
      // Finding out whether a table fits means building it, and a policy is a look-up anyway.
      const bool tabular = entry.needs.table != Needs::Table::kNone;
      if ((tabular && !domain->about.name.ends_with("tiger")) || entry.misfit(*model)) continue;
      for (const int threads : tabular ? std::vector{1} : thread_counts()) {
        const Setting setting{.domain = domain->about.name, .solver = solver, .threads = threads};
        add_benchmark(fmt::format("solver/{}/{}/threads:{}", setting.domain, solver, threads),
                      [setting](auto& state) { decide(state, setting); })
            ->Unit(benchmark::kMillisecond);
      }
    }
  }
}

const Registered<MicroEntry> kSolvers({{.name = "solvers", .summary = "Whole decisions"},
                                       add_solvers_family});

}  // namespace
}  // namespace fogbench
