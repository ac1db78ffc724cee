// POMCP (Silver and Veness, 2010): Monte Carlo tree search over histories of actions and
// observations, from states drawn from the belief. It needs both to be discrete. The tree holds no
// particles and is not reused.

#include "fogbench/solvers/online/history_worker.hpp"
#include "fogbench/solvers/symbolic/guided_planner.hpp"

namespace fogbench {
namespace {

template <Sharing S>
class PomcpWorker final : public HistoryWorker<S> {
 public:
  using HistoryWorker<S>::HistoryWorker;

  void back_up() override {
    const auto discount = static_cast<float>(this->info().discount);
    this->retrace(
        [&](const Choice& choice, const float* reward, float* value, Cell /*simulation*/) {
          *value = *reward + (discount * *value);
          this->climber().record(choice, *value);
        });
  }
};

std::unique_ptr<Solver> make_pomcp(const Model& model, Options& options, int threads) {
  const SearchSettings settings = SearchSettings::from(options, model, threads);
  return make_tree_search(model, settings, [&](Tree& tree, LeafEstimator& leaves) {
    return make_wave_worker<PomcpWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kPomcp({
    .about = {.name = "pomcp",
              .summary = "Monte Carlo tree search over histories",
              .options = symbolic::with_rule_options(SearchSettings::options(), true),
              .examples = {"rollout=legal", "batch=1", "parallel=root", "parallel=tree",
                           "parallel=locked", "parallel=leaf"}},
    .needs = {.discrete_actions = true, .discrete_observations = true, .one_objective = true},
    .make = symbolic::guided_by_rules(make_pomcp, "rollout"),
});

}  // namespace
}  // namespace fogbench
