#pragma once

// Models whose optimal values can be worked out by hand, and one decision in them.

#include "fogbench/domains/rules_model.hpp"
#include "fogbench/solvers/episode.hpp"

namespace fogbench {

// A hidden sign is worth 1 if guessed and -1 if not. Peeking costs 0.1 and reads it with unit
// noise, so peeking and then guessing is worth -0.1 + 0.9 erf(1 / sqrt 2).
struct HiddenSign {
  enum : std::int32_t { kPeek, kMinus, kPlus };
  static constexpr double kPeekValue = -0.1 + (0.9 * 0.682689);

  static Facts facts() { return {.discount = 0.9, .action_count = 3, .exploration = 1}; }
  static float initial(Draws<>& draw) { return draw.bernoulli(0.5) ? 1 : -1; }
  static Outcome<Scalar, float> step(float& sign, std::int32_t action, Draws<>& draw) {
    if (action == kPeek) return {draw.normal(sign, 1), -0.1F, false};
    return {0, action == kPlus ? sign : -sign, true};
  }
  static float log_likelihood(float sign, std::int32_t /*action*/, float reading) {
    return normal_log_density(reading - sign, 1.0F);
  }
};

// One continuous action in [0, 1), which is best at 0.3.
struct Aim {
  using Action = float;

  static Facts facts() { return {.exploration = 0.1}; }
  static float initial(Draws<>& /*draw*/) { return 0.3F; }
  static Outcome<Scalar, float> step(float& mark, float aim, Draws<>& /*draw*/) {
    return {0, -std::abs(aim - mark), true};
  }
  static float log_likelihood(float /*mark*/, float /*aim*/, float /*seen*/) { return 0; }
  static float act(Legal, Nothing<>, Nothing<>, Draws<>& draw) { return draw.uniform(); }
};

inline Decision first_decision(const Model& model, const std::string& solver_text,
                               const std::string& budget, int horizon, int threads = 1) {
  auto solver_entry = Registry<SolverEntry>::configure(solver_text);
  auto belief_entry = Registry<BeliefEntry>::configure("particles");
  const auto solver = make_solver(solver_entry, model, threads);
  const auto belief = belief_entry.entry->make(model, belief_entry.options, 1);
  return Episode(model, *solver, *belief, {.horizon = horizon, .budget = Budget::parse(budget)})
      .decide();
}

}  // namespace fogbench
