#pragma once

#include <memory>
#include <string_view>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/scenario/search.hpp"

namespace fogbench::scenario {

struct Searched {
  Decision decision;
  Interval bounds;
};

// The initial belief itself, free of a filter's sampling error.
class InitialBelief final : public Belief {
 public:
  explicit InitialBelief(const Model& model) : model_(&model) {}

  void reset(RowView /*visible*/, Stream /*stream*/) override {}
  void update(const Evidence& /*evidence*/, Stream /*stream*/) override {}
  void sample(Columns states, std::size_t count, const Noise& noise) const override {
    model_->initial(states, count, noise);
  }
  [[nodiscard]] std::uint64_t depletions() const override { return 0; }

 private:
  const Model* model_;
};

// One decision at the start of an episode that may last `steps_left` steps.
inline Searched first_search(const Model& model, std::string_view planner, std::string_view budget,
                             int steps_left, int threads = 1) {
  auto configured = Registry<SolverEntry>::configure(planner);
  const std::unique_ptr<Solver> solver = make_solver(configured, model, threads);
  Row state(model.info().state_width);
  model.initial(single(state), 1, {});
  const Row history(model.info().history_width);
  const InitialBelief belief(model);
  Decision decision = solver->decide(
      {belief, RowView(state).first(model.info().visible_width), history, steps_left},
      Budget::parse(budget), Stream(7));
  return {std::move(decision), dynamic_cast<Search&>(*solver).root_bounds()};
}

}  // namespace fogbench::scenario
