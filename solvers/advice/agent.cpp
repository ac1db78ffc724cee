#include "fogbench/solvers/advice/agent.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/advice/derived_tables.hpp"
#include "fogbench/solvers/advice/policies.hpp"
#include "fogbench/solvers/offline/policy_solver.hpp"

namespace fogbench::advice {
namespace {

Budget half_of(Budget budget) {
  budget.amount = budget.counted() ? std::ceil(budget.amount / 2) : budget.amount / 2;
  return budget;
}

}  // namespace

Agent::Agent(const Expertise& expertise, const AgentSettings& settings,
             const PolicySettings& policy, Solver* planner)
    : expertise_(&expertise),
      settings_(settings),
      planner_(planner),
      likelihood_(*expertise.guide, expertise.model->info().actions.count, settings.types),
      legal_(Space{.count = expertise.model->info().actions.count + 1}.set_width()) {
  if (!settings.ask) return;
  const Tabular table = asking_table(*expertise.model, settings, chances(), policy.continuing);
  const Task task{.table = table, .types = settings.types.size()};
  ask_playbook_.emplace(obtain_policy(task, policy.budget, policy.ask_file), table);
}

const LikelihoodTable& Agent::chances() {
  return chances_ ? *chances_ : chances_.emplace(likelihood_, expertise_->model->tabulation());
}

std::unique_ptr<Belief> Agent::make_belief(Configured<BeliefEntry>& choice, int threads) {
  const Model& model = *expertise_->model;
  const std::string& name = choice.entry->about.name;
  std::unique_ptr<TrustBelief> belief;
  if (name == "exact") {
    belief = std::make_unique<JointBelief>(model.tabulation(), settings_.types,
                                           settings_.weighs() ? &chances() : nullptr,
                                           settings_.ask.value_or(AskRules()).idle);
  } else if (name == "particles" && !settings_.ask) {
    belief = particle_trust(model, likelihood_, choice.options, threads);
  } else {
    throw UsageError(fmt::format("advised: this agent needs the belief exact{}, not {}",
                                 settings_.ask ? "" : " or particles", name));
  }
  belief_ = belief.get();
  exact_ = dynamic_cast<const JointBelief*>(belief_);
  return belief;
}

void Agent::begin_trial(int trial) {
  if (belief_ == nullptr) throw std::logic_error("advised needs the belief of Solver::make_belief");
  if (settings_.learns()) {
    belief_->suppose(trial == 0 ? settings_.types.prior : belief_->type_chances());
  }
  taken_ = asks_ = answers_ = 0;
}

void Agent::hear(std::optional<Cell> suggestion, Stream stream) {
  waiting_ = obeyed_ = std::nullopt;
  unanswered_ = false;
  if (!suggestion || (settings_.limit && taken_ >= *settings_.limit)) return;
  if (settings_.kind == AgentKind::kPerfect) {
    obeyed_ = suggestion;
  } else if (settings_.counts_agreement) {
    take(*suggestion, stream);
  } else {
    waiting_ = suggestion;
  }
}

void Agent::take(Cell suggestion, Stream stream) {
  ++taken_;
  if (settings_.weighs()) belief_->hear(suggestion, stream);
  if (stream.unit() < settings_.obedience) obeyed_ = suggestion;
}

void Agent::asked(bool answered) {
  ++asks_;
  answers_ += answered ? 1 : 0;
  unanswered_ = !answered;
}

Decision Agent::decide(const Situation& situation, const Budget& budget, Stream stream) {
  const Model& model = *expertise_->model;
  const Known known{repeated(situation.visible), repeated(situation.history)};
  if (settings_.kind == AgentKind::kRandom) {
    Decision decision{.action = Row(1)};
    model.act(kLegalPolicy, known, single(decision.action), 1, {stream});
    return decision;
  }
  legal_.back() = 0;
  model.action_sets(kLegalPolicy, known,
                    single(std::span(legal_).first(model.info().actions.set_width())), 1);
  const auto obedience = [&] {
    return obeyed_ && contains(legal_, *obeyed_) ? obeyed_ : std::nullopt;
  };
  if (const auto action = obedience()) return {.action = {*action}};

  // A planner that may have to think twice has half the budget each time.
  const std::optional<Cell> waiting = std::exchange(waiting_, std::nullopt);
  const Budget share = waiting && settings_.weighs() ? half_of(budget) : budget;
  Decision decision = choose(situation, share, stream.child(0));
  if (!waiting || *waiting == decision.action.front()) return decision;

  take(*waiting, stream.child(1));
  if (settings_.weighs()) {
    const Effort first = decision.effort;
    decision = choose(situation, share, stream.child(2));
    decision.effort += first;
  }
  if (const auto action = obedience()) decision.action = {*action};
  return decision;
}

Decision Agent::choose(const Situation& situation, const Budget& budget, Stream stream) {
  if (planner_ != nullptr) return planner_->decide(situation, budget, stream);
  const bool cut_off = settings_.limit && !settings_.plans_for_limit && asks_ >= *settings_.limit;
  const bool may_ask = !unanswered_ && !cut_off;
  ActionValue best = best_by_policy(situation, stream);
  // A plan that never asks is also a plan of the larger model, and may be the better known one.
  if (ask_playbook_ && may_ask) {
    best = std::ranges::max(best, best_with_asking(*ask_playbook_), {}, &ActionValue::value);
  }
  return {.action = {best.action}, .root = {best}};
}

ActionValue Agent::best_by_policy(const Situation& situation, Stream stream) {
  const Playbook& playbook = *expertise_->playbook;  // NOLINT(bugprone-unchecked-optional-access)
  if (exact_ != nullptr) return playbook.best(exact_->group(), exact_->marginal(), legal_);
  const Model& model = *expertise_->model;
  const int group = model.tabulation().group_of(situation.visible);
  return playbook.best(group, estimate_belief(model, *belief_, group, stream, probabilities_),
                       legal_);
}

ActionValue Agent::best_with_asking(const Playbook& playbook) {
  const AskLayout layout{settings_.types.size(),
                         settings_.plans_for_limit ? settings_.limit : std::nullopt};
  // A question that went unanswered took no step, and so none of the asks that the policy counts.
  const int asks_left = layout.limit.value_or(0) - answers_;
  if (!layout.limit || asks_left > 0) {
    const auto ask = static_cast<Cell>(expertise_->model->info().actions.count);
    legal_[ask / 32] |= 1U << (ask % 32);
  }
  probabilities_.clear();
  const double* weight = exact_->joint().data();
  for (const int place : exact_->marginal().indices) {
    for (int type = 0; type < layout.types; ++type) {
      probabilities_.add(layout.place(place, type), *weight++);
    }
  }
  probabilities_.end_row();
  return playbook.best(layout.group(exact_->group(), asks_left), probabilities_.row(0), legal_);
}

void Agent::add_measures(Measures& of_trial) const {
  if (settings_.ask) {
    of_trial["asks"] = asks_;
  } else {
    of_trial["suggestions"] = taken_;
    of_trial["suggestions_per_step"] = taken_ / of_trial["steps"];
  }
  if (!settings_.learns()) return;
  const std::vector<double> chances = belief_->type_chances();
  of_trial["trust"] =
      std::inner_product(chances.begin(), chances.end(), settings_.types.numbers.begin(), 0.0);
}

}  // namespace fogbench::advice
