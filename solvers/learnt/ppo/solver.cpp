// The `ppo` solver: one step of the network that `learn ppo` saved, with no search and no belief.

#include <algorithm>

#include "fogbench/solvers/crowd.hpp"
#include "fogbench/solvers/learnt/ppo/agent.hpp"
#include "fogbench/solvers/learnt/trained_solver.hpp"

namespace fogbench::learnt {
namespace {

class PpoSolver final : public Solver {
 public:
  PpoSolver(const Model& model, Options& options)
      : model_(&model),
        agent_(Agent::load(open_weights(options, kPpo), model, options)),
        greedy_(options.get<std::string>("action") == "likeliest"),
        legal_(model.info().actions.set_width()),
        logits_(agent_.shape.actions) {}

  Decision decide(const Situation& situation, const Budget& /*budget*/, Stream stream) override {
    // Being asked again about the same step must not move the memory on.
    if (std::exchange(steps_left_, situation.steps_left) != situation.steps_left) held_ = kept_;
    if (situation.observation.empty()) held_ = {std::vector<float>(agent_.shape.width)};
    kept_ = held_;

    Row seen(situation.visible.begin(), situation.visible.end());
    seen.insert(seen.end(), situation.observation.begin(), situation.observation.end());
    seen.resize(situation.visible.size() + model_->info().observations.width);
    std::vector<float> inputs;
    std::vector<float> no_values;
    agent_.perceive(single(seen), held_.action, inputs);
    agent_.network->step(inputs, kept_.memories, logits_, no_values);

    model_->action_sets(kLegalPolicy, {repeated(situation.visible), repeated(situation.history)},
                        single(legal_), 1);
    for (std::size_t action = 0; action < logits_.size(); ++action) {
      if (!has_action(repeated(legal_), 0, action)) logits_[action] = Agent::kBarred;
    }
    kept_.action = greedy_ ? static_cast<Cell>(std::ranges::max_element(logits_) - logits_.begin())
                           : draw_action(logits_, stream.unit()).action;
    Decision decision{.action = {*kept_.action}};
    add_training_cost(agent_.curves, situation, decision);
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return true; }

 private:
  struct Memory {
    std::vector<float> memories = {};
    std::optional<Cell> action = std::nullopt;
  };

  const Model* model_;
  Agent agent_;
  bool greedy_;
  Row legal_;
  std::vector<float> logits_;
  Memory held_{std::vector<float>(agent_.shape.width)};  // Before the last decision...
  Memory kept_ = held_;                                  // ...after it...
  int steps_left_ = 0;                                   // ...and its step.
};

const Registered<SolverEntry> kSolver({
    .about = {.name = std::string(kPpo),
              .summary = "A learnt recurrent policy, with no search and no belief",
              .options = with_file_options(
                  kPpo, {choice_option("action", "drawn", {"drawn", "likeliest"},
                                       "Drawn from the policy, as in training, or its likeliest"),
                         transfer_option()})},
    .needs = {.discrete_actions = true, .one_objective = true},
    .belief = "particles:count=1",
    .reads_belief = false,
    .make = [](const Model& model, Options& options,
               int /*threads*/) { return std::make_unique<PpoSolver>(model, options); },
    .adjust = need_a_file,
});

}  // namespace
}  // namespace fogbench::learnt
