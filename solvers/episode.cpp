#include "fogbench/solvers/episode.hpp"

#include <algorithm>
#include <stdexcept>

namespace fogbench {
namespace {

bool is_legal(const Model& model, const World& world, RowView action) {
  const Space& actions = model.info().actions;
  if (action.size() != actions.width) return false;
  if (!actions.discrete()) return true;
  const Cell index = action.front();
  if (index >= actions.count) return false;
  Row legal(actions.set_width());
  model.action_sets(kLegalPolicy, {repeated(world.visible()), repeated(world.history())},
                    single(legal), 1);
  return ((legal[index / 32] >> (index % 32)) & 1U) != 0;
}

}  // namespace

Episode::Episode(const Model& model, Solver& solver, Belief& belief, const EpisodeSetup& setup)
    : model_(&model),
      solver_(&solver),
      belief_(&belief),
      setup_(setup),
      world_(model, Stream::for_episode(setup.seed, Purpose::kWorld, setup.index)) {
  const auto start = Clock::now();
  belief.reset(world_.visible(), stream(Purpose::kBelief));
  result_.belief_seconds += seconds_since(start);
}

Stream Episode::stream(Purpose purpose) const {
  return Stream::for_episode(setup_.seed, purpose, setup_.index).child(world_.steps());
}

bool Episode::over() const { return world_.ended() || world_.steps() >= setup_.horizon; }

Decision Episode::decide() {
  const auto before = Clock::now();
  solver_->prepare(setup_.budget);
  result_.prepare_seconds += seconds_since(before);

  const Situation situation{*belief_, world_.visible(), world_.history(),
                            setup_.horizon - world_.steps(),
                            world_.steps() > 0 ? world_.evidence().observation : RowView()};
  const Stream numbers = stream(Purpose::kSolver).child(attempts_++);
  const auto start = Clock::now();
  Decision decision = solver_->decide(situation, setup_.budget, numbers);
  result_.decision_seconds.push_back(seconds_since(start));
  result_.effort += decision.effort;
  for (const auto& [name, amount] : decision.measures) result_.measures[name] += amount;
  result_.threads_used = std::max(result_.threads_used, decision.threads_used);
  return decision;
}

void Episode::act(RowView action) {
  if (!is_legal(*model_, world_, action)) {
    throw std::runtime_error("the solver chose an illegal action");
  }
  world_.step(action);
  attempts_ = 0;
  const double reward = world_.rewards().front();
  result_.discounted_return += reward_weight_ * reward;
  result_.undiscounted_return += reward;
  for (std::size_t part = 0; part < world_.reward_parts().size(); ++part) {
    result_.measures[model_->info().reward_parts[part].name + "_return"] +=
        reward_weight_ * world_.reward_parts()[part];
  }
  reward_weight_ *= model_->info().discount;
  result_.steps = world_.steps();
  result_.reached_terminal = world_.ended();
  if (over()) return;

  const auto start = Clock::now();
  belief_->update(world_.evidence(), stream(Purpose::kBelief));
  result_.belief_seconds += seconds_since(start);
  result_.depletions = belief_->depletions();
}

const EpisodeResult& Episode::play() {
  while (!over()) act(decide().action);
  return result_;
}

}  // namespace fogbench
