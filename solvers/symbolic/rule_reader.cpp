#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {
namespace {

constexpr double kLargestNumber = 1e6;

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_word(char letter) {
  return is_capital(letter) || is_digit(letter) || letter == '_' ||
         (letter >= 'a' && letter <= 'z');
}

// Words, numbers and signs, with one of look-ahead.
class Tokens {
 public:
  explicit Tokens(const Source& source) : source_(&source), text_(source.text()) { take(); }

  [[nodiscard]] std::string_view next() const { return text_.substr(start_, end_ - start_); }
  [[nodiscard]] std::size_t offset() const { return start_; }

  std::string_view take() {
    const std::string_view taken = next();
    taken_at_ = start_;
    for (start_ = end_; skip_blank();) {
    }
    end_ = start_ + length_at(text_.substr(start_));
    return taken;
  }

  bool take_if(std::string_view token) { return next() == token && !take().empty(); }

  void expect(std::string_view token, std::string_view wanted) {
    if (take_if(token)) return;
    fail(fmt::format("expected {}, not {}", wanted, next().empty() ? "the end" : quote(next())));
  }

  // Blames the line of the token last taken.
  [[noreturn]] void fail(std::string_view cause) const { source_->fail(taken_at_, cause); }

 private:
  bool skip_blank() {
    constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
    const std::string_view rest = text_.substr(start_);
    // A percent sign is a unit after a number, and otherwise starts a comment, as in Prolog.
    const bool comment = rest.starts_with('#') || (rest.starts_with('%') && !follows_number());
    std::size_t length = comment ? rest.find_first_of("\r\n") : rest.find_first_not_of(kBlanks);
    if (rest.starts_with(kNoBreakSpace)) length = kNoBreakSpace.size();
    start_ += std::min(length, rest.size());
    return length > 0 && !rest.empty();
  }

  [[nodiscard]] bool follows_number() const {
    const std::string_view between = text_.substr(taken_at_, start_ - taken_at_);
    return read_real(between.substr(0, between.find_last_not_of(' ') + 1)).has_value();
  }

  static std::size_t length_at(std::string_view rest) {
    if (rest.empty()) return 0;
    for (const std::string_view sign : {":-", ">=", "<=", "=<", "=="}) {
      if (rest.starts_with(sign)) return sign.size();
    }
    const auto digit_at = [&](std::size_t index) {
      return index < rest.size() && is_digit(rest[index]);
    };
    const bool signed_number = (rest[0] == '-' || rest[0] == '+') && digit_at(1);
    const bool ascii = static_cast<unsigned char>(rest[0]) < 0x80;
    if (ascii && !is_in_word(rest[0]) && !signed_number) return 1;
    std::size_t length = 1;
    while (length < rest.size() &&
           (is_in_word(rest[length]) || static_cast<unsigned char>(rest[length]) >= 0x80 ||
            (rest[length] == '.' && digit_at(length - 1) && digit_at(length + 1)))) {
      ++length;
    }
    return length;
  }

  const Source* source_;
  std::string_view text_;
  std::size_t taken_at_ = 0;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
};

class RuleReader {
 public:
  RuleReader(const Source& source, const Vocabulary& vocabulary)
      : tokens_(source), vocabulary_(&vocabulary) {}

  std::vector<Rule> read() {
    std::vector<Rule> rules;
    while (!tokens_.next().empty()) {
      read_rule();
      if (rules.size() == kMostRules)
        tokens_.fail(fmt::format("the limit is {} rules", kMostRules));
      rules.push_back(rule_);
    }
    if (rules.empty()) tokens_.fail("there is no rule");
    return rules;
  }

 private:
  template <class Named>
  std::size_t index_in(const std::vector<Named>& all, std::string_view what) {
    const std::string_view name = tokens_.take();
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found != all.end()) return found - all.begin();
    std::vector<std::string_view> names;
    names.reserve(all.size());
    for (const Named& named : all) names.push_back(named.name);
    tokens_.fail(fmt::format("{} has no {} {}; it has {}{}", vocabulary_->task, what, quote(name),
                             fmt::join(names, ", "), names.empty() ? "none" : ""));
  }

  void read_rule() {
    rule_ = {.offset = tokens_.offset()};
    if (tokens_.take_if("init")) {
      rule_.timing = Rule::Timing::kInitiates;
    } else if (tokens_.take_if("contd")) {
      rule_.timing = Rule::Timing::kContinues;
    }
    rule_.verb = index_in(vocabulary_->verbs, "action");
    const Verb& verb = vocabulary_->verbs[rule_.verb];
    rule_.variables = verb.arguments;
    names_.assign(verb.arguments.size(), "");
    read_arguments(verb.name, verb.arguments, [&](std::size_t place) {
      const std::string_view name = tokens_.next();
      if (!name.empty() && is_capital(name[0]) && !std::ranges::contains(names_, name)) {
        names_[place] = tokens_.take();
      } else if (const Term term = read_term(verb.arguments[place]);
                 term.kind != Term::Kind::kAny) {
        rule_.body.push_back({Literal::kSame, {Term{.index = place}, term}});
      }
    });
    if (!tokens_.take_if(":-")) return tokens_.expect(".", "':-' or a full stop");
    do {
      rule_.body.push_back(read_literal());
      if (rule_.body.size() > kMostLiterals) {
        tokens_.fail(fmt::format("the limit is {} conditions in a rule", kMostLiterals));
      }
    } while (tokens_.take_if(","));
    tokens_.expect(".", "a comma or a full stop");
  }

  template <class ReadOne>
  void read_arguments(const std::string& name, const Arguments& kinds, ReadOne read_one) {
    const std::string count =
        fmt::format("{} takes {} argument{}", name, kinds.size(), kinds.size() == 1 ? "" : "s");
    if (kinds.empty() && tokens_.next() == "(") tokens_.fail(count);
    for (std::size_t place = 0; place < kinds.size(); ++place) {
      tokens_.expect(place == 0 ? "(" : ",",
                     fmt::format("'{}', as {}", place == 0 ? '(' : ',', count));
      read_one(place);
    }
    if (!kinds.empty()) tokens_.expect(")", "')', as " + count);
  }

  Term read_term(std::size_t kind) {
    if (tokens_.take_if("_")) return {Term::Kind::kAny};
    const std::string_view name = tokens_.next();
    Term term;
    std::size_t own_kind = 0;
    if (!name.empty() && is_capital(name[0])) {
      term.index = std::ranges::find(names_, tokens_.take()) - names_.begin();
      if (term.index == kMostVariables) {
        tokens_.fail(fmt::format("the limit is {} variables in a rule", kMostVariables));
      }
      if (term.index == names_.size()) {
        names_.push_back(name);
        rule_.variables.push_back(kind);
      }
      own_kind = rule_.variables[term.index];
    } else {
      term = {Term::Kind::kConstant, index_in(vocabulary_->constants, "named object")};
      own_kind = vocabulary_->constants[term.index].kind;
    }
    if (own_kind != kind) {
      tokens_.fail(fmt::format("{} is a {}, where a {} is needed", quote(name),
                               vocabulary_->kinds[own_kind].name, vocabulary_->kinds[kind].name));
    }
    return term;
  }

  // One that the rule has already.
  Term read_variable() {
    const std::string_view name = tokens_.take();
    const auto found = std::ranges::find(names_, name);
    if (name.empty() || found == names_.end()) {
      tokens_.fail(
          fmt::format("{} is no fact, and no variable that the rule has used", quote(name)));
    }
    return {.index = static_cast<std::size_t>(found - names_.begin())};
  }

  Literal read_literal() {
    Literal literal;
    if (tokens_.take_if("nearest")) {
      tokens_.expect("(", "'(' after nearest");
      literal = {Literal::kNearest, {read_variable()}};
      tokens_.expect(")", "')'");
    } else if (!tokens_.next().empty() && is_capital(tokens_.next()[0])) {
      literal = {Literal::kSame, {read_variable()}};
      tokens_.expect("=", "'=' after a variable");
      literal.terms[1] = read_term(rule_.variables[literal.terms[0].index]);
    } else {
      const bool denied = tokens_.take_if("not");
      literal.predicate = index_in(vocabulary_->predicates, "fact");
      const Predicate& predicate = vocabulary_->predicates[literal.predicate];
      read_arguments(predicate.name, predicate.arguments, [&](std::size_t place) {
        literal.terms[place] = read_term(predicate.arguments[place]);
      });
      read_range(predicate, denied, literal);
    }
    return literal;
  }

  void read_range(const Predicate& predicate, bool denied, Literal& literal) {
    const std::string_view sign = tokens_.next();
    const bool compares = sign.find_first_of("<=>") == 0;
    if (denied && (compares || predicate.numeric() ||
                   std::ranges::contains(literal.terms, Term{Term::Kind::kAny}))) {
      tokens_.fail("'not' goes with no number and no _");
    }
    if (denied)
      literal = {literal.predicate, literal.terms, -Literal::kUnbounded, Literal::kLikely};
    if (!compares) {
      if (!predicate.numeric()) return;
      tokens_.fail(fmt::format("{} is a number; compare it, as in >= 1", predicate.name));
    }
    if (!predicate.numeric() && !predicate.hidden) {
      tokens_.fail(fmt::format("{} is true or false; it cannot be compared", predicate.name));
    }
    tokens_.take();
    const int number = read_number(predicate);
    const bool strict = !sign.contains('=');
    const bool below = sign.contains('<');
    const bool above = sign.contains('>');
    if (!below && !above && !predicate.numeric()) tokens_.fail("compare a chance by < or >=");
    literal.lowest = below ? -Literal::kUnbounded : number + (strict ? 1 : 0);
    literal.limit = above ? Literal::kUnbounded : number + (strict ? 0 : 1);
  }

  int read_number(const Predicate& predicate) {
    const std::string_view word = tokens_.take();
    const double number = read_real(word).value_or(0.5);
    const bool whole = number == std::floor(number) && std::abs(number) <= kLargestNumber;
    if (predicate.numeric() && !whole) {
      tokens_.fail(fmt::format("expected a whole number of up to a million, not {}", quote(word)));
    }
    if (!predicate.numeric() && (!whole || number < 0 || number > 100 || !tokens_.take_if("%"))) {
      tokens_.fail(fmt::format("expected the chance of {} in whole percent, such as 70%, not {}",
                               predicate.name, quote(word)));
    }
    return static_cast<int>(number);
  }

  Tokens tokens_;
  const Vocabulary* vocabulary_;
  Rule rule_;
  std::vector<std::string_view> names_;  // Of its variables.
};

}  // namespace

std::vector<Rule> read_rules(const Source& source, const Vocabulary& vocabulary) {
  return RuleReader(source, vocabulary).read();
}

}  // namespace fogbench::symbolic
