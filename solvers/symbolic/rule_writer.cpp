#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {
namespace {

std::string text_of(const Term& term, const Vocabulary& vocabulary) {
  if (term.kind == Term::Kind::kConstant) return vocabulary.constants[term.index].name;
  return term.kind == Term::Kind::kAny ? "_" : std::string(1, "XY"[term.index]);
}

std::string atom(const std::string& name, std::span<const Term> terms,
                 const Vocabulary& vocabulary) {
  std::vector<std::string> texts;
  for (const Term& term : terms) texts.push_back(text_of(term, vocabulary));
  return terms.empty() ? name : fmt::format("{}({})", name, fmt::join(texts, ", "));
}

std::string text_of(const Literal& literal, const Vocabulary& vocabulary) {
  const std::span terms(literal.terms);
  if (literal.predicate == Literal::kNearest) return atom("nearest", terms.first(1), vocabulary);
  if (literal.predicate == Literal::kSame) {
    return text_of(terms[0], vocabulary) + " = " + text_of(terms[1], vocabulary);
  }
  const Predicate& predicate = vocabulary.predicates[literal.predicate];
  std::string fact = atom(predicate.name, terms.first(predicate.arguments.size()), vocabulary);
  const bool from_below = literal.limit == Literal::kUnbounded;
  if (predicate.numeric()) {
    if (literal.lowest + 1 == literal.limit) return fmt::format("{} = {}", fact, literal.lowest);
    return from_below ? fmt::format("{} >= {}", fact, literal.lowest)
                      : fmt::format("{} <= {}", fact, literal.limit - 1);
  }
  const int threshold = from_below ? literal.lowest : literal.limit;
  if (threshold == Literal::kLikely) return from_below ? fact : "not " + fact;
  return fmt::format("{} {} {}%", fact, from_below ? ">=" : "<", threshold);
}

}  // namespace

std::string to_text(const Rule& rule, const Vocabulary& vocabulary) {
  constexpr std::array kTimings = {"", "init ", "contd "};
  constexpr std::array kHead = {Term{.index = 0}, Term{.index = 1}};
  const Verb& verb = vocabulary.verbs[rule.verb];
  std::vector<std::string> body;
  body.reserve(rule.body.size());
  for (const Literal& literal : rule.body) body.push_back(text_of(literal, vocabulary));
  return fmt::format("{}{}{}{}.", kTimings[static_cast<int>(rule.timing)],
                     atom(verb.name, std::span(kHead).first(verb.arguments.size()), vocabulary),
                     body.empty() ? "" : " :- ", fmt::join(body, ", "));
}

}  // namespace fogbench::symbolic
