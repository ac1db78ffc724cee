#include "fogbench/solvers/symbolic/relational/generalisation.hpp"

namespace fogbench::symbolic {
namespace {

std::vector<Term> terms_of_kind(std::size_t kind, const Verb& verb, const Vocabulary& vocabulary) {
  std::vector<Term> terms;
  for (std::size_t index = 0; index < verb.arguments.size(); ++index) {
    if (verb.arguments[index] == kind) terms.push_back({Term::Kind::kVariable, index});
  }
  for (std::size_t index = 0; index < vocabulary.constants.size(); ++index) {
    if (vocabulary.constants[index].kind == kind) terms.push_back({Term::Kind::kConstant, index});
  }
  terms.push_back({Term::Kind::kAny});
  return terms;
}

bool is_variable(const Term& term) { return term.kind == Term::Kind::kVariable; }

}  // namespace

std::vector<Literal> facts_about(const Verb& verb, const Vocabulary& vocabulary) {
  std::vector<Literal> facts;
  for (std::size_t index = 0; index < verb.arguments.size(); ++index) {
    for (const Term& term : terms_of_kind(verb.arguments[index], verb, vocabulary)) {
      if (term.kind == Term::Kind::kConstant)
        facts.push_back({Literal::kSame, {Term{.index = index}, term}});
    }
  }
  for (std::size_t index = 0; index < vocabulary.predicates.size(); ++index) {
    const Arguments& kinds = vocabulary.predicates[index].arguments;
    if (kinds.empty() || vocabulary.predicates[index].numeric()) continue;
    for (const Term& first : terms_of_kind(kinds.front(), verb, vocabulary)) {
      if (kinds.size() == 1 && is_variable(first)) facts.push_back({index, {first}});
      if (kinds.size() == 1) continue;
      for (const Term& second : terms_of_kind(kinds.back(), verb, vocabulary)) {
        if (first != second && (is_variable(first) || is_variable(second))) {
          facts.push_back({index, {first, second}});
        }
      }
    }
  }
  return facts;
}

double Generalisation::chance(std::size_t fact) const {
  if (softness_ == Softness::kOff) return kept_[fact] ? 1 : 0;
  return (sightings_[fact] + (softness_ == Softness::kOptimistic ? 2.0 : 1.0)) / (states_ + 2);
}

void Generalisation::merge(const std::vector<bool>& state) {
  if (unchanged_ >= patience_) return;
  const std::vector<bool> before = kept_;
  ++states_;
  for (std::size_t fact = 0; fact < state.size(); ++fact) {
    sightings_[fact] += state[fact] ? 1 : 0;
    if (softness_ == Softness::kNeutral) {
      kept_[fact] = chance(fact) >= 0.5;
    } else if (states_ == 1) {
      kept_[fact] = state[fact];
    } else {
      kept_[fact] =
          kept_[fact] && (softness_ == Softness::kOff ? state[fact] : chance(fact) >= 0.5);
    }
  }
  unchanged_ = kept_ == before ? unchanged_ + 1 : 0;
}

}  // namespace fogbench::symbolic
