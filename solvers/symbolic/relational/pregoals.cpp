#include "fogbench/solvers/symbolic/relational/pregoals.hpp"

namespace fogbench::symbolic {

PreGoals::PreGoals(const Vocabulary& vocabulary, const Settings& settings)
    : vocabulary_(&vocabulary), settings_(settings) {
  constexpr int kPatience = 50;
  for (const Verb& verb : vocabulary.verbs) {
    const std::vector<Literal> facts = facts_about(verb, vocabulary);
    verbs_.push_back(
        {facts,
         {facts.size(), Softness::kOff, Literal::kUnbounded},
         {vocabulary.subgoals.size() + 1, {facts.size(), settings.softness, kPatience}}});
  }
}

std::vector<bool> PreGoals::describe(const Match& match) {
  std::vector<bool> state;
  for (const Literal& fact : verbs_[match.verb].facts)
    state.push_back(scenes_.holds(fact, match.binding, 0));
  return state;
}

std::vector<bool> PreGoals::subgoals_met(const Model& model, const World& world) const {
  std::vector<bool> met;
  for (const auto& [predicate, tuple] : vocabulary_->subgoals) {
    Row values(vocabulary_->tuples(vocabulary_->predicates[predicate].arguments));
    model.relations()->facts(predicate, repeated(world.state()), repeated(world.history()),
                             single(values), 1);
    met.push_back(values[tuple] != 0);
  }
  return met;
}

void PreGoals::watch(const Model& model, std::span<const Rule> policy, Stream stream) {
  for (World world(model, stream); !world.ended() && world.steps() < settings_.horizon;) {
    const World before = world;
    StreamEngine engine(world.bystander_stream());
    scenes_.show(model, repeated(before.state()), repeated(before.history()), 1);
    for (std::size_t verb = 0; verb < verbs_.size(); ++verb) {
      for (const Match& match : scenes_.matches({verb, vocabulary_->verbs[verb].arguments}, 0)) {
        verbs_[verb].legal.merge(describe(match));
      }
    }
    const Verdict verdict = scenes_.decide(policy, 0, engine() >> 32);
    world.step({&verdict.action, 1});

    std::vector<bool> reached = subgoals_met(model, world);
    const std::vector<bool> already = subgoals_met(model, before);
    const float reward = world.rewards().front();
    reached.push_back(reward > 0 || (world.ended() && reward == 0));
    std::vector<Match> credited;
    if (settings_.examined && verdict.examined) credited = {*verdict.examined};
    for (const Rule& rule : settings_.examined ? std::span<const Rule>() : policy) {
      std::ranges::copy(scenes_.matches(rule, 0), std::back_inserter(credited));
    }
    for (std::size_t goal = 0; goal < reached.size(); ++goal) {
      if (!reached[goal] || (goal < already.size() && already[goal])) continue;
      for (const Match& match : credited) {
        std::vector<bool> state = describe(match);
        for (auto&& seen : state) seen = seen && Stream(engine()).unit() >= settings_.omit;
        verbs_[match.verb].goals[goal].merge(state);
      }
    }
  }
}

std::vector<std::vector<Literal>> PreGoals::of(std::size_t verb) const {
  const auto& [facts, legal, goals] = verbs_[verb];
  std::vector<std::vector<Literal>> lists;
  for (const Generalisation& goal : goals) {
    std::vector<Literal> list;
    for (std::size_t fact = 0; fact < facts.size(); ++fact) {
      if (goal.has(fact) && !legal.has(fact)) list.push_back(facts[fact]);
    }
    if (!list.empty()) lists.push_back(list);
  }
  return lists;
}

}  // namespace fogbench::symbolic
