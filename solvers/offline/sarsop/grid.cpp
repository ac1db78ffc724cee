#include "fogbench/solvers/offline/sarsop/grid.hpp"

#include "fogbench/domains/tabular/successors.hpp"

namespace fogbench::sarsop {

Grid::Grid(const Tabular& model, std::span<const Belief> inner) : table(&model), first_outcome{0} {
  for (int state = 0; state < model.states; ++state) {
    const int group = model.group_of(state);
    beliefs.push_back({group, {state - model.group(group).first}, {1.0}});
  }
  beliefs.insert(beliefs.end(), inner.begin(), inner.end());

  Successors splitter(model);
  for (const Belief& belief : beliefs) {
    const int first = model.group(belief.group).first;
    for (int action = 0; action < model.actions; ++action) {
      rewards.push_back(belief.view().dot(&model.rewards[model.pair(first, action)]));
      for (const Successor& successor : splitter.of(belief.view(), first, action)) {
        outcomes.push_back({successor.group, successor.observation});
        weights.add_row(successor.weights);
      }
      first_outcome.push_back(outcomes.size());
    }
  }
}

}  // namespace fogbench::sarsop
