// Pareto-UCB (Chen and Liu, 2019) on a tree of histories: each action keeps a mean return for each
// objective, and a simulation takes, at random, one whose optimistic means no other's dominate. The
// action played is the best by the domain's weights.

#include <cmath>

#include "fogbench/solvers/objectives/pareto_arms.hpp"
#include "fogbench/solvers/objectives/vector_search.hpp"
#include "fogbench/solvers/online/history_worker.hpp"

namespace fogbench::objectives {
namespace {

// A node's notes are its scaled means: a row of actions for each objective.
class ParetoWorker final : public HistoryWorker<Sharing::kPrivate> {
 public:
  ParetoWorker(const Model& model, const SearchSettings& settings, Tree& tree,
               LeafEstimator& leaves)
      : HistoryWorker(*model.unweighted(), settings, tree, leaves),
        tree_(&tree),
        settings_(settings.climb),
        scale_(model.info().reward_parts),
        weights_(value_of<double>(weights_of(model))),
        chooser_(tree.actions(), scale_.objectives()) {}

  void back_up() override {
    const auto discount = static_cast<float>(info().discount);
    retrace([&](const Choice& choice, const float* rewards, float* values, Cell /*simulation*/) {
      Tally& tally = tree_->node(choice.node).tallies()[choice.action()];
      double sum = 0;
      for (std::size_t part = 0; part < scale_.objectives(); ++part) {
        values[part] = rewards[part] + (discount * values[part]);
        sum += weights_[part] * values[part];
        float& mean = means(choice.node)[(part * tree_->actions()) + choice.action()];
        const auto scaled = static_cast<float>(values[part] * scale_.per_unit()[part]);
        mean = Tally{mean, tally.count}.plus(scaled, 1).mean;
      }
      tally = tally.plus(sum, 1);
    });
  }

 private:
  void choose(std::span<const NodeIndex> nodes, Stream stream, Choice* choices) override {
    for (std::size_t lane = 0; lane < nodes.size(); ++lane) {
      const Node node = tree_->node(nodes[lane]);
      const Cell action =
          chooser_.choose({node.started(), node.tallies(), tree_->actions()}, means(nodes[lane]),
                          node.visits()++, settings_.exploration, stream.child(lane).bits());
      choices[lane] = {nodes[lane], action, false,
                       node.started()[action]++ >= settings_.expand_after};
    }
  }

  [[nodiscard]] float* means(NodeIndex node) const {
    return reinterpret_cast<float*>(tree_->notes(node));
  }

  Tree* tree_;
  ClimbSettings settings_;
  Scale scale_;
  Value weights_;
  ParetoArms chooser_;
};

std::unique_ptr<Solver> make(const Model& model, Options& options, int threads) {
  SearchSettings settings = vector_search_settings(options, model, threads, 0.1);
  settings.note_cells = model.info().reward_parts.size() * model.info().actions.count;
  return make_tree_search(*model.unweighted(), settings, [&](Tree& tree, LeafEstimator& leaves) {
    return std::make_unique<ParetoWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kParetoUcb({
    .about = {.name = "pareto-ucb",
              .summary = "Tree search that explores every undominated trade-off of objectives",
              .options = vector_search_options()},
    .needs = {.discrete_actions = true, .discrete_observations = true, .several_objectives = true},
    .make = make,
});

}  // namespace
}  // namespace fogbench::objectives
