#include "fogbench/domains/puzzles/puzzle.hpp"

#include "fogbench/domains/tabular/tabular_model.hpp"

namespace fogbench {

std::shared_ptr<const Model> Puzzle::model() const {
  Tabular table;
  table.states = static_cast<int>(states.size());
  table.actions = static_cast<int>(actions.size());
  table.observations = static_cast<int>(observations.size());
  check_table_size(table.states, table.actions, table.observations);
  table.discount = discount;
  table.state_names = states;
  table.action_names = actions;
  table.observation_names = observations;
  table.group_starts = told_apart;
  table.group_starts.insert(table.group_starts.begin(), 0);
  table.group_starts.push_back(table.states);
  table.start.assign(starts, 1.0 / starts);
  table.start.resize(table.states);
  for (int action = 0; action < table.actions; ++action) {
    for (int state = 0; state < table.states; ++state) {
      const auto [next, reward, chance] = move(state, action);
      std::vector<SparseEntry> row = {{next, chance}};
      if (chance < 1) row.push_back({state, 1 - chance});
      table.transitions.add_unsorted_row(row);
      table.rewards.push_back(chance * reward);
      table.emissions.add(shows(state), 1);
      table.emissions.end_row();
    }
  }
  return make_tabular_model(std::move(table));
}

OptionSpec puzzle_discount_option() {
  return real_option("discount", 0.9, 0, 1, "What a reward is worth one step earlier");
}

}  // namespace fogbench
