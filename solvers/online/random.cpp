// The baseline: act as a rollout policy would, with no search.

#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

class RandomSolver final : public Solver {
 public:
  RandomSolver(const Model& model, PolicyId policy) : model_(&model), policy_(policy) {}

  Decision decide(const Situation& situation, const Budget& /*budget*/, Stream stream) override {
    Decision decision{.action = Row(model_->info().actions.width)};
    model_->act(policy_, {repeated(situation.visible), repeated(situation.history)},
                single(decision.action), 1, {stream});
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return true; }

 private:
  const Model* model_;
  PolicyId policy_;
};

const Registered<SolverEntry> kRandom({
    .about = {.name = "random",
              .summary = "A uniformly random legal action, with no search",
              .options = {text_option("policy", "legal",
                                      "The domain's rollout policy to draw actions from")}},
    .belief = "particles:count=1",
    .reads_belief = false,
    .make =
        [](const Model& model, Options& options, int /*threads*/) {
          return std::make_unique<RandomSolver>(model,
                                                model.policy(options.get<std::string>("policy")));
        },
});

}  // namespace
}  // namespace fogbench
