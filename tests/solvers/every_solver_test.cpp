// What every registered solver must do, at its defaults and as each of its examples.

#include <gtest/gtest.h>

#include "names.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

class EverySolver : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Registry, EverySolver,
                         testing::ValuesIn(Registry<SolverEntry>::examples()), test_name);

// Episode::act throws on an illegal action.
std::vector<Row> actions_played(Agent& agent, const char* budget) {
  Episode episode = agent.start(budget, 3, 6);
  std::vector<Row> actions;
  while (!episode.over()) {
    actions.push_back(episode.decide().action);
    episode.act(actions.back());
  }
  return actions;
}

TEST_P(EverySolver, PlaysLegalActionsAndRepeatsOnEveryDomainThatItAccepts) {
  const SolverEntry& entry = *Registry<SolverEntry>::configure(GetParam()).entry;
  int accepted = 0;
  for (const DomainEntry* domain : Registry<DomainEntry>::entries()) {
    SCOPED_TRACE(domain->about.name);
    // An offline solver would spend its whole default budget on each larger table.
    if (entry.needs.table != Needs::Table::kNone && domain->about.name != "tiger") continue;
    const auto model = Domain(domain->about.name).model();
    if (entry.misfit(*model)) continue;
    ++accepted;
    for (const int threads : {1, 2}) {
      Agent agent(model, GetParam(), threads);
      for (const char* budget : {"1steps", "1us", "4000steps"}) {
        const std::vector<Row> first = actions_played(agent, budget);
        if (agent.solver().repeatable(Budget::parse(budget))) {
          EXPECT_EQ(actions_played(agent, budget), first) << budget << " on " << threads;
        }
      }
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace fogbench
