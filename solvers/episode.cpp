#include "fogbench/solvers/episode.hpp"

#include <algorithm>
#include <stdexcept>

#include "fogbench/solvers/consultation.hpp"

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
      consultation_(solver.consultation()),
      world_(model, trial_stream(Purpose::kWorld)) {
  begin_trial();
}

Stream Episode::trial_stream(Purpose purpose) const {
  const Stream episode = Stream::for_episode(setup_.seed, purpose, setup_.index);
  // The lower children are the first trial's steps.
  return trial_ == 0 ? episode : episode.child(kMaxHorizon + trial_);
}

Stream Episode::stream(Purpose purpose) const {
  return trial_stream(purpose).child(world_.steps());
}

int Episode::trials() const { return consultation_ != nullptr ? consultation_->trials : 1; }
bool Episode::trial_over() const { return world_.ended() || world_.steps() >= setup_.horizon; }
bool Episode::over() const { return trial_over() && trial_ + 1 == trials(); }

bool Episode::is_ask(RowView action) const {
  return consultation_ != nullptr && consultation_->ask && action.size() == 1 &&
         action.front() == model_->info().actions.count;
}

void Episode::begin_trial() {
  trial_return_ = 0;
  reward_weight_ = 1;
  earlier_depletions_ = result_.depletions;
  if (consultation_ != nullptr) consultation_->begin_trial(trial_, world_);
  const auto start = Clock::now();
  belief_->reset(world_.visible(), stream(Purpose::kBelief));
  result_.belief_seconds += seconds_since(start);
  pass_suggestion();
}

// Left until it is needed, so that the caller can still see how the last trial ended.
void Episode::next_trial_if_due() {
  if (!trial_over() || over()) return;
  ++trial_;
  world_ = World(*model_, trial_stream(Purpose::kWorld));
  begin_trial();
}

void Episode::pass_suggestion() {
  if (consultation_ == nullptr) return;
  const bool due = !consultation_->ask || is_ask(world_.evidence().action);
  const std::optional<Cell> suggestion = due ? consultation_->message(world_) : std::nullopt;
  const auto start = Clock::now();
  consultation_->listener->hear(suggestion, stream(Purpose::kSolver).child(~std::uint64_t{0}));
  result_.belief_seconds += seconds_since(start);
}

void Episode::wait(World& world) const {
  const AskRules rules = consultation_->ask.value_or(AskRules());
  world.wait(rules.idle, -rules.cost);
}

Decision Episode::ask_solver() {
  const Situation situation{*belief_, world_.visible(), world_.history(),
                            setup_.horizon - world_.steps(),
                            world_.steps() > 0 ? world_.evidence().observation : RowView()};
  return solver_->decide(situation, setup_.budget, stream(Purpose::kSolver).child(attempts_++));
}

Decision Episode::decide() {
  next_trial_if_due();
  const auto before = Clock::now();
  solver_->prepare(setup_.budget);
  const auto start = Clock::now();
  result_.prepare_seconds += std::chrono::duration<double>(start - before).count();

  Decision decision = ask_solver();
  if (is_ask(decision.action)) {
    // A question that would get no answer takes no step.
    World after = world_;
    wait(after);
    if (!consultation_->message(after)) {
      consultation_->listener->asked(false);
      decision = ask_solver();
    }
  }
  result_.decision_seconds.push_back(seconds_since(start));
  result_.effort += decision.effort;
  for (const auto& [name, amount] : decision.measures) result_.measures[name] += amount;
  result_.threads_used = std::max(result_.threads_used, decision.threads_used);
  return decision;
}

void Episode::add_rewards() {
  const double reward = world_.rewards().front();
  const double weight = reward_weight_ / trials();
  trial_return_ += reward_weight_ * reward;
  result_.discounted_return += weight * reward;
  result_.undiscounted_return += reward / trials();
  for (std::size_t part = 0; part < world_.reward_parts().size(); ++part) {
    result_.measures[model_->info().reward_parts[part].name + "_return"] +=
        weight * world_.reward_parts()[part];
  }
  reward_weight_ *= model_->info().discount;
}

void Episode::act(RowView action) {
  next_trial_if_due();
  if (is_ask(action)) {
    wait(world_);
    consultation_->listener->asked(true);
  } else if (is_legal(*model_, world_, action)) {
    world_.step(action);
  } else {
    throw std::runtime_error("the solver chose an illegal action");
  }
  attempts_ = 0;
  add_rewards();
  ++result_.steps;
  result_.reached_terminal = world_.ended();
  if (trial_over()) {
    if (consultation_ != nullptr) {
      consultation_->add_trial(trial_, world_.steps(), trial_return_, result_.measures);
    }
    return;
  }

  const auto start = Clock::now();
  belief_->update(world_.evidence(), stream(Purpose::kBelief));
  result_.belief_seconds += seconds_since(start);
  result_.depletions = earlier_depletions_ + belief_->depletions();
  if (consultation_ != nullptr) consultation_->watch(world_);
  pass_suggestion();
}

const EpisodeResult& Episode::play() {
  while (!over()) act(decide().action);
  return result_;
}

}  // namespace fogbench
