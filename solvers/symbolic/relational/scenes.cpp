#include "fogbench/solvers/symbolic/relational/scenes.hpp"

#include <algorithm>
#include <bit>

#include "fogbench/kernels/lanes.hpp"
#include "fogbench/solvers/crowd.hpp"

namespace fogbench::symbolic {
namespace {

Columns with_room(Buffer& buffer, std::size_t width, std::size_t lanes) {
  if (buffer.view().width != width || buffer.view().stride < lanes) buffer = Buffer(width, lanes);
  return buffer.view();
}

}  // namespace

std::vector<Rule> read_policy(const Source& source, const Vocabulary& vocabulary) {
  std::vector<Rule> rules = read_rules(source, vocabulary);
  for (const Rule& rule : rules) {
    const auto is_of_belief = [&](const Literal& literal) {
      if (literal.predicate >= Literal::kNearest) return literal.predicate == Literal::kNearest;
      return !vocabulary.predicates[literal.predicate].numeric() &&
             literal.lowest != Literal::kLikely && literal.limit != Literal::kLikely;
    };
    if (rule.timing != Rule::Timing::kNow || std::ranges::any_of(rule.body, is_of_belief)) {
      source.fail(rule.offset,
                  "init, contd, nearest and chances are for macros, which pomcp and despot take as "
                  "`rules=`");
    }
  }
  return rules;
}

void Scenes::show(const Model& model, ConstColumns states, ConstColumns histories,
                  std::size_t count) {
  relations_ = model.relations();
  vocabulary_ = &relations_->vocabulary();
  states_ = states;
  histories_ = histories;
  count_ = count;
  facts_.resize(vocabulary_->predicates.size());
  aims_.resize(vocabulary_->verbs.size());
  for (Cached& cached : facts_) cached.fresh = false;
  for (Cached& cached : aims_) cached.fresh = false;
  model.action_sets(kLegalPolicy, model.known(states, histories),
                    with_room(legal_, model.info().actions.set_width(), count), count);
}

ConstColumns Scenes::facts(std::size_t predicate) {
  Cached& cached = facts_[predicate];
  if (!std::exchange(cached.fresh, true)) {
    const std::size_t tuples = vocabulary_->tuples(vocabulary_->predicates[predicate].arguments);
    relations_->facts(predicate, states_, histories_, with_room(cached.columns, tuples, count_),
                      count_);
  }
  return cached.columns.view();
}

ConstColumns Scenes::aims(std::size_t verb) {
  Cached& cached = aims_[verb];
  if (!std::exchange(cached.fresh, true)) {
    const std::size_t tuples = vocabulary_->tuples(vocabulary_->verbs[verb].arguments);
    relations_->aims(verb, states_, histories_, with_room(cached.columns, tuples, count_), count_);
  }
  return cached.columns.view();
}

bool Scenes::holds(const Literal& literal, const Binding& binding, std::size_t lane) {
  const auto object_of = [&](const Term& term) {
    return term.kind == Term::Kind::kConstant ? vocabulary_->constants[term.index].object
                                              : binding[term.index];
  };
  if (literal.predicate == Literal::kSame) {
    return literal.terms[1].kind == Term::Kind::kAny ||
           object_of(literal.terms[0]) == object_of(literal.terms[1]);
  }
  const Predicate& predicate = vocabulary_->predicates[literal.predicate];
  // The objects that each place may take, and how many there are in all.
  std::array<std::size_t, 2> from = {0, 0};
  std::array<std::size_t, 2> to = {1, 1};
  std::size_t seconds = 1;
  for (std::size_t place = 0; place < predicate.arguments.size(); ++place) {
    const std::size_t count = vocabulary_->kinds[predicate.arguments[place]].count;
    const bool any = literal.terms[place].kind == Term::Kind::kAny;
    from[place] = any ? 0 : object_of(literal.terms[place]);
    to[place] = any ? count : from[place] + 1;
    if (place == 1) seconds = count;
  }
  const ConstColumns values = facts(literal.predicate);
  for (std::size_t first = from[0]; first < to[0]; ++first) {
    for (std::size_t second = from[1]; second < to[1]; ++second) {
      const int value =
          as_int(values.at((first * seconds) + second, lane)) * (predicate.numeric() ? 1 : 100);
      if (value >= literal.lowest && value < literal.limit) return true;
    }
  }
  return false;
}

template <class Visit>
void Scenes::for_each_vote(const Rule& rule, std::size_t lane, Visit visit) {
  const Verb& verb = vocabulary_->verbs[rule.verb];
  Binding counts = {1, 1};
  for (std::size_t index = 0; index < rule.variables.size(); ++index) {
    counts[index] = vocabulary_->kinds[rule.variables[index]].count;
  }
  const ConstColumns legal = legal_.view();
  const std::size_t arity = verb.arguments.size();
  for (Binding binding = {}; binding[0] < counts[0]; ++binding[0]) {
    for (binding[1] = 0; binding[1] < counts[1]; ++binding[1]) {
      const std::size_t tuple =
          arity == 2 ? (binding[0] * counts[1]) + binding[1] : arity * binding[0];
      if (verb.first_action && !has_action(legal, lane, *verb.first_action + tuple)) continue;
      const auto is_met = [&](const Literal& literal) { return holds(literal, binding, lane); };
      if (!std::ranges::all_of(rule.body, is_met)) continue;
      const float gap =
          verb.distance ? to_real(as_int(facts(*verb.distance).at(tuple, lane))) + 1 : 1;
      if (verb.first_action) {
        visit(Vote{static_cast<Cell>(*verb.first_action + tuple), 1 / (gap * gap), binding});
        continue;
      }
      for (Cell set = aims(rule.verb).at(tuple, lane) & legal.at(0, lane); set != 0;
           set &= set - 1) {
        visit(Vote{static_cast<Cell>(std::countr_zero(set)), 1 / (gap * gap), binding});
      }
    }
  }
}

std::vector<Match> Scenes::matches(const Rule& rule, std::size_t lane) {
  std::vector<Match> found;
  for_each_vote(rule, lane, [&](const Vote& vote) {
    if (found.empty() || found.back().binding != vote.binding)
      found.push_back({rule.verb, vote.binding});
  });
  return found;
}

Verdict Scenes::decide(std::span<const Rule> rules, std::size_t lane, std::uint32_t luck) {
  Verdict verdict;
  standing_.clear();
  for (std::size_t index = 0; index < rules.size() && standing_.size() != 1; ++index) {
    votes_.clear();
    for_each_vote(rules[index], lane, [&](Vote vote) {
      if (!standing_.empty()) {
        const auto earlier = std::ranges::find(standing_, vote.action, &Vote::action);
        if (earlier == standing_.end()) return;
        vote.binding = earlier->binding;
      }
      const auto same = std::ranges::find(votes_, vote.action, &Vote::action);
      if (same == votes_.end()) return votes_.push_back(vote);
      if (vote.weight > same->weight) same->binding = vote.binding;
      same->weight += vote.weight;
    });
    if (votes_.empty()) continue;
    keep_most_voted();
    verdict.fired[index] = votes_.size() != standing_.size();
    if (standing_.empty()) verdict.examined = Match{rules[index].verb};
    std::swap(standing_, votes_);
  }
  for (std::size_t word = 0; !verdict.examined && word < legal_.view().width; ++word) {
    for (Cell set = legal_.view().at(word, lane); set != 0; set &= set - 1) {
      standing_.push_back({static_cast<Cell>((32 * word) + std::countr_zero(set))});
    }
  }
  const Vote& drawn = standing_[multiply_high(luck, static_cast<Cell>(standing_.size()))];
  verdict.action = drawn.action;
  if (verdict.examined) verdict.examined->binding = drawn.binding;
  return verdict;
}

void Scenes::keep_most_voted() {
  const float most = std::ranges::max(votes_, {}, &Vote::weight).weight;
  std::erase_if(votes_, [&](const Vote& vote) { return vote.weight < 0.9999F * most; });
}

}  // namespace fogbench::symbolic
