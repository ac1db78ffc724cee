// Regularised anytime DESPOT (Ye, Somani, Hsu and Lee, 2017). A belief is the set of scenarios
// that reach it, where a scenario is a start state with all its luck. The search maximises their
// mean return less lambda for each node of the policy.
//
// Where observations seldom repeat, each child holds one scenario and plans as if it knew the
// state. Lambda limits that overfitting, but does not make the planner seek information.

#include <algorithm>

#include "fogbench/kernels/lanes.hpp"
#include "fogbench/solvers/scenario/search.hpp"
#include "fogbench/solvers/symbolic/guided_planner.hpp"

namespace fogbench::scenario {
namespace {

class DespotExpander final : public Expander {
 public:
  DespotExpander(const Model& model, const Settings& settings)
      : Expander(model, settings, 0),
        unsorted_(settings.most_particles + kWidestLanes),
        members_(unsorted_.size()),
        grouping_(settings.most_particles) {}

 private:
  std::size_t draw_root(const Belief& belief) override {
    sample(belief, outlook().most_particles);
    deal_keys(outlook().most_particles);
    return outlook().most_particles;
  }

  std::size_t draw_child(ConstColumns parents, std::size_t count, Cell action,
                         const Child& child) override {
    const std::size_t first = child.witness;
    const bool alone = child.weight * static_cast<float>(outlook().most_particles) < 1.5F;
    count = alone ? 1 : count - first;
    replay(parents, action, first, count);
    const std::span signatures(&next.signatures[first], count);
    sign(next.sights().from(first), next.visible().from(first), &next.terminal[first],
         signatures.data(), count);
    return pack_lanes(next.particles.view().from(first), signatures, signatures.front(),
                      held.view());
  }

  // A scenario that has ended adds its reward and joins no child.
  float split(Cell /*action*/, std::size_t first, std::size_t count) override {
    Real<Vector> rewards = 0.0F;
    std::size_t left = 0;
    for (std::size_t lane = 0; lane < count; lane += kRegisterLanes) {
      const Mask<Vector> real = lane_index<Vector>() < static_cast<int>(count - lane);
      const Word<Vector> seen = select(real, load<Vector>(&next.signatures[first + lane]), kEnded);
      rewards += select(real, load<Vector>(&next.rewards[first + lane]), 0.0F);
      left += count_true(seen != kEnded);
      store(seen, &unsorted_[lane]);
    }
    // A pass in lanes for each child beats hashing, while the children are large.
    for (Cell witness = 0; left > 0;) {
      while (unsorted_[witness] == kEnded) ++witness;
      const std::size_t size = peel(witness, first, count);
      left -= size;
      if (left > kRegisterLanes / 2 * size) {
        hash_the_rest(first, count);
        break;
      }
    }

    const float each = 1 / static_cast<float>(count);
    for (Branch& branch : branches) {
      if (lower.needs_sets()) branch.bounds.lower = set_value(lower, branch, first, count);
      if (upper.needs_sets()) branch.bounds.upper = set_value(upper, branch, first, count);
      branch.chance *= each;
      branch.bounds = {branch.bounds.lower * each, branch.bounds.upper * each};
    }
    return sum_of_lanes(rewards) * each;
  }

  // Makes a branch of the scenarios that look like the witness, and counts them.
  std::size_t peel(Cell witness, std::size_t first, std::size_t count) {
    const Cell wanted = unsorted_[witness];
    Cell* const unsorted = unsorted_.data();
    const float* const lows = lower.values() + first;
    const float* const highs = upper.values() + first;
    Real<Vector> low = 0.0F;
    Real<Vector> high = 0.0F;
    std::size_t size = 0;
    for (std::size_t lane = 0; lane < count; lane += kRegisterLanes) {
      const Word<Vector> seen = load<Vector>(unsorted + lane);
      const Mask<Vector> joins = seen == wanted;
      low = select(joins, low + load<Vector>(lows + lane), low);
      high = select(joins, high + load<Vector>(highs + lane), high);
      size += count_true(joins);
      store(select(joins, kEnded, seen), unsorted + lane);
    }
    branches.push_back(
        {witness, static_cast<float>(size), {sum_of_lanes(low), sum_of_lanes(high)}});
    return size;
  }

  void hash_the_rest(std::size_t first, std::size_t count) {
    const std::size_t groups = grouping_.group({unsorted_.data(), count});
    const std::size_t peeled = branches.size();
    for (std::size_t group = 0; group < groups; ++group) {
      branches.push_back({grouping_.first_of(group), 0, {0, 0}});
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
      Branch& branch = branches[peeled + grouping_.group_of(lane)];
      branch.chance += 1;
      branch.bounds.lower += lower.values()[first + lane];
      branch.bounds.upper += upper.values()[first + lane];
    }
    // The scenarios that were peeled or have ended made one group.
    branches.erase(branches.begin() + peeled + grouping_.group_of(branches.front().witness));
  }

  float set_value(const Heuristic& side, const Branch& branch, std::size_t first,
                  std::size_t count) {
    const std::size_t start = first + branch.witness;
    const std::span signatures(&next.signatures[start],
                               branch.chance == 1 ? 1 : count - branch.witness);
    const std::size_t size = pack_lanes({side.indices() + start, 0, 1}, signatures,
                                        signatures.front(), {members_.data(), 0, 1});
    return side.set_value(members_.data(), nullptr, size);
  }

  AlignedVector<Cell> unsorted_;  // The signatures of scenarios not yet in a branch, or kEnded.
  AlignedVector<Cell> members_;
  Grouping grouping_;
};

std::unique_ptr<Solver> make_despot(const Model& model, Options& options, int threads) {
  const ScenarioDefaults& usual = model.info().scenario;
  Settings settings = Settings::from(options, model, threads);
  settings.most_particles = options.resolve<std::int64_t>("scenarios", usual.scenarios);
  settings.lambda = static_cast<float>(options.resolve("lambda", usual.lambda));
  return std::make_unique<Search>(model, settings, [&](const Settings& kept) {
    return std::make_unique<DespotExpander>(model, kept);
  });
}

const Registered<SolverEntry> kDespot({
    .about =
        {.name = "despot",
         .summary = "Bounded search over a fixed sample of scenarios, with regularisation",
         .options = symbolic::with_rule_options(
             Settings::options(
                 {integer_option("scenarios", Auto(), 1, kMostParticles,
                                 "K, drawn afresh for each decision; auto is the domain's choice")
                      .tuned_within(8),
                  real_option("lambda", Auto(), 0, 1e9,
                              "The charge for each node of a policy; auto is the domain's")
                      .tuned(0.0001, 1)}),
             false),
         .examples = {"scenarios=20,lower=legal,upper=trivial,lambda=0.1"}},
    .needs = {.discrete_actions = true, .discrete_observations = true, .one_objective = true},
    .make = symbolic::guided_by_rules(make_despot, "lower"),
});

}  // namespace
}  // namespace fogbench::scenario
