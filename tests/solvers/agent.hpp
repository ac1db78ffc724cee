#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/episode.hpp"

namespace fogbench {

// A solver and its belief on a model, made from their texts.
class Agent {
 public:
  Agent(std::shared_ptr<const Model> model, std::string_view solver, int threads = 1)
      : model_(std::move(model)) {
    auto solver_choice = Registry<SolverEntry>::configure(solver);
    const std::string usual = solver_choice.entry->with(solver_choice.options).belief;
    auto belief_choice =
        Registry<BeliefEntry>::configure(usual == "particles" ? "particles:count=1024" : usual);
    solver_ = make_solver(solver_choice, *model_, threads);
    belief_ = solver_->make_belief(*model_, belief_choice, 1);
  }
  Agent(std::string_view domain, std::string_view solver, int threads = 1)
      : Agent(Domain(domain).model(), solver, threads) {}

  Episode start(std::string_view budget, std::uint64_t index = 0, int horizon = 90) {
    return {*model_, *solver_, *belief_, {1, index, horizon, Budget::parse(budget)}};
  }

  [[nodiscard]] Solver& solver() const { return *solver_; }
  [[nodiscard]] Belief& belief() const { return *belief_; }

 private:
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Belief> belief_;
};

inline std::uint64_t root_visits(const Decision& decision) {
  std::uint64_t visits = 0;
  for (const ActionValue& action : decision.root) visits += action.visits;
  return visits;
}

}  // namespace fogbench
