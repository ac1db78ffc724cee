// Problems with one observation, where a memoryless policy is a point of the simplex. They show
// that its value is neither concave nor best at a corner, and that maximising it is NP-hard.

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/domains/puzzles/polynomial.hpp"
#include "fogbench/domains/puzzles/puzzle.hpp"
#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench {
namespace {

using Word = std::vector<int>;

// The actions of a round so far, while they begin some product, and otherwise only as many blanks;
// and the coefficients of the products that they have completed.
struct Round {
  static constexpr int kBlank = -1;
  Word word;
  double owed = 0;

  auto operator<=>(const Round&) const = default;
};

// A policy x earns f(x) at the last step of each round of n steps, n being the degree of f.
std::shared_ptr<const Model> polynomial_model(const Polynomial& terms,
                                              const std::vector<std::string>& actions,
                                              double discount) {
  std::size_t degree = 1;
  for (const auto& [word, coefficient] : terms) degree = std::max(degree, word.size());
  const auto coefficient_of = [&](const Word& word) {
    return terms.contains(word) ? terms.at(word) : 0;
  };
  const auto begins_product = [&](const Word& word) {
    const auto next = terms.upper_bound(word);
    return next != terms.end() && std::ranges::mismatch(word, next->first).in1 == word.end();
  };

  std::vector<Round> rounds = {{{}, coefficient_of({})}};
  std::vector<std::string> names = {"root"};
  std::map<Round, int> numbers;
  std::vector<Puzzle::Move> moves;
  for (std::size_t state = 0; state < rounds.size(); ++state) {
    check_table_size(static_cast<double>(rounds.size()), static_cast<double>(actions.size()), 1);
    for (int action = 0; action < std::ssize(actions); ++action) {
      Round next = rounds[state];
      next.word.push_back(action);
      next.owed += coefficient_of(next.word);
      if (next.word.size() == degree) {
        moves.push_back({0, next.owed});
        continue;
      }
      const bool strays = !begins_product(next.word);
      if (strays) std::ranges::fill(next.word, Round::kBlank);
      const auto [found, is_new] = numbers.try_emplace(next, static_cast<int>(rounds.size()));
      moves.push_back({found->second});
      if (!is_new) continue;
      names.push_back(
          strays ? fmt::format("waiting-{}", rounds.size())
                 : fmt::format("{}-{}", state == 0 ? "after" : names[state], actions[action]));
      rounds.push_back(std::move(next));
    }
  }
  const auto move = [&](int state, int action) { return moves[(state * actions.size()) + action]; };
  return Puzzle{.states = std::move(names), .actions = actions, .discount = discount, .move = move}
      .model();
}

std::vector<std::string> numbered(std::string_view prefix, int first, int count) {
  std::vector<std::string> names(count);
  for (int index = 0; index < count; ++index)
    names[index] = fmt::format("{}{}", prefix, first + index);
  return names;
}

int variable_count(const Polynomial& terms) {
  int count = 1;
  for (const auto& [word, coefficient] : terms) {
    for (const int variable : word) count = std::max(count, variable + 1);
  }
  return count;
}

std::shared_ptr<const Model> make_polynomial(Options& options, Stream /*layout*/) {
  const Polynomial terms = parse_polynomial(options.get<std::string>("f"));
  return polynomial_model(terms, numbered("x", 1, variable_count(terms)),
                          options.get<double>("discount"));
}

// The maximum of x'Ax is 1 - 1/ω, where ω is the size of a largest clique (Motzkin and Straus,
// 1965).
std::shared_ptr<const Model> make_clique(Options& options, Stream /*layout*/) {
  Polynomial terms;
  for (const std::string_view edge : split_words(options.get<std::string>("edges"))) {
    const std::size_t dash = edge.find('-');
    const auto from = read_whole(edge.substr(0, dash));
    const auto to =
        dash == std::string_view::npos ? std::nullopt : read_whole(edge.substr(dash + 1));
    if (!from || !to || *from == *to || std::max(*from, *to) >= kMaxVariables) {
      throw UsageError(
          fmt::format("clique: an edge joins two vertices from 0 to {}, as 0-1; got {}",
                      kMaxVariables - 1, quote(edge)));
    }
    const auto one = static_cast<int>(*from);
    const auto other = static_cast<int>(*to);
    terms[{one, other}] = terms[{other, one}] = 1;
  }
  if (terms.empty()) throw UsageError("clique: the graph needs an edge");
  return polynomial_model(terms, numbered("v", 0, variable_count(terms)),
                          options.get<double>("discount"));
}

std::shared_ptr<const Model> make_ll_rr(Options& options, Stream /*layout*/) {
  return polynomial_model(
      {{{0, 0}, options.get<double>("left")}, {{1, 1}, options.get<double>("right")}},
      {"left", "right"}, options.get<double>("discount"));
}

std::shared_ptr<const Model> make_seesaw(Options& options, Stream /*layout*/) {
  const auto back = options.get<double>("back");
  return Puzzle{.states = {"here", "there"},
                .actions = {"left", "right"},
                .discount = options.get<double>("discount"),
                .move = [=](int state, int action) -> Puzzle::Move {
                  if (action != state) return {state};
                  return {1 - state, 1, state == 0 ? 1 : back};
                }}
      .model();
}

const Registered<DomainEntry> kPolynomial({
    .about = {.name = "polynomial",
              .summary = "A memoryless policy x gains f(x) / degree: any polynomial on the simplex",
              .options = {text_option("f", "x1*x2*x3", "Such as 2*x1^2*x3 - x2 + 0.5"),
                          puzzle_discount_option()}},
    .make = make_polynomial,
});

const Registered<DomainEntry> kClique({
    .about = {.name = "clique",
              .summary = "The best memoryless gain is (1 - 1/ω) / 2, for a largest clique of ω",
              .options = {text_option("edges", "0-1 0-2 0-3 1-2 1-3 2-3 3-4 4-5 4-6 5-6",
                                      "The graph, as pairs of vertices with blanks between"),
                          puzzle_discount_option()}},
    .make = make_clique,
});

const Registered<DomainEntry> kLlRr({
    .about = {.name = "ll-rr",
              .summary = "Repeating an action pays, so the uniform policy is the worst",
              .options = {real_option("left", 1.0, -1e6, 1e6, "The reward of left, left"),
                          real_option("right", 1.0, -1e6, 1e6, "The reward of right, right"),
                          puzzle_discount_option()}},
    .make = make_ll_rr,
});

const Registered<DomainEntry> kSeesaw({
    .about = {.name = "seesaw",
              .summary = "Each crossing pays, so only a random memoryless policy keeps earning",
              .options = {real_option("back", 0.25, 1e-6, 1, "The chance that right crosses back"),
                          puzzle_discount_option()}},
    .make = make_seesaw,
});

}  // namespace
}  // namespace fogbench
