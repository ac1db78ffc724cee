#include "fogbench/solvers/advice/expertise.hpp"

#include "fogbench/solvers/advice/derived_tables.hpp"
#include "fogbench/solvers/advice/policies.hpp"

namespace fogbench::advice {

Expertise::Expertise(const Model& played, const PolicySettings& settings) : model(&played) {
  if (!settings.planner.empty()) {
    guide = bound_guide(played, settings.values);
    return;
  }
  const auto adopt = [&](const Tabular& table) {
    const Playbook& book = playbook.emplace(
        obtain_policy({table, settings.wide}, settings.budget, settings.file), table);
    guide = table_guide(played, book.action_values(table), book.state_actions(table));
  };
  const Tabular& own = played.tabulation().table();
  if (settings.continuing) {
    adopt(continuing(own));
  } else {
    adopt(own);
  }
}

Tabular asking_table(const Model& model, const AgentSettings& agent, const LikelihoodTable& chances,
                     bool continuing) {
  return with_asking(model.tabulation().table(),
                     {agent.types, chances, agent.ask.value_or(AskRules()),
                      agent.plans_for_limit ? agent.limit : std::nullopt, continuing});
}

}  // namespace fogbench::advice
