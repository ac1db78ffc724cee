// PFT-DPW (Sunberg and Kochenderfer, 2018): tree search over beliefs of a few particles, with
// progressive widening, UCB and rollouts.

#include "fogbench/solvers/online/widening/belief_worker.hpp"

namespace fogbench {
namespace {

std::vector<OptionSpec> pft_options() {
  std::vector<OptionSpec> specs = WideningSettings::options();
  specs.push_back(integer_option("particles", Auto(), 1, BeliefSettings::kMostParticles,
                                 "Particles in each belief of the tree; auto is the domain's")
                      .tuned_within(4));
  return specs;
}

std::unique_ptr<Solver> make_pft(const Model& model, Options& options, int threads) {
  BeliefSettings settings{WideningSettings::from(options, model, threads)};
  settings.particles = options.resolve<std::int64_t>("particles", 20);
  settings.require_room(model.info());
  return make_tree_search(model, settings, [&](Tree& tree, LeafEstimator& leaves) {
    return make_wave_worker<BeliefWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kPftDpw({
    .about = {.name = "pft-dpw",
              .version = 2,
              .summary = "Tree search over small particle filters, with widening",
              .options = pft_options(),
              .examples = {"batch=1", "parallel=root", "parallel=tree"}},
    .needs = {.one_objective = true, .likelihood = true},
    .make = make_pft,
});

}  // namespace
}  // namespace fogbench
