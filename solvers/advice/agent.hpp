#pragma once

// The agent that takes advice. All that it learns of the true state comes through its belief's
// observations and through Listener::hear.

#include <memory>
#include <optional>

#include "fogbench/solvers/advice/expertise.hpp"
#include "fogbench/solvers/advice/joint_belief.hpp"

namespace fogbench::advice {

class Agent final : public Listener {
 public:
  // The planner, if there is one, takes the place of the expertise's policy. The expertise
  // outlives the agent.
  Agent(const Expertise& expertise, const AgentSettings& settings, const PolicySettings& policy,
        Solver* planner);

  // The caller owns the belief, and keeps it for as long as the agent plays.
  std::unique_ptr<Belief> make_belief(Configured<BeliefEntry>& choice, int threads);

  Decision decide(const Situation& situation, const Budget& budget, Stream stream);

  void begin_trial(int trial) override;
  void hear(std::optional<Cell> suggestion, Stream stream) override;
  void asked(bool answered) override;
  void add_measures(Measures& of_trial) const override;

 private:
  const LikelihoodTable& chances();
  void take(Cell suggestion, Stream stream);
  Decision choose(const Situation& situation, const Budget& budget, Stream stream);
  ActionValue best_by_policy(const Situation& situation, Stream stream);
  ActionValue best_with_asking(const Playbook& playbook);

  const Expertise* expertise_;
  AgentSettings settings_;
  Solver* planner_;
  Likelihood likelihood_;
  std::optional<LikelihoodTable> chances_;
  std::optional<Playbook> ask_playbook_;
  TrustBelief* belief_ = nullptr;
  const JointBelief* exact_ = nullptr;  // The same belief, if it is exact.

  // Of this trial.
  int taken_ = 0;
  int asks_ = 0;
  int answers_ = 0;
  // Of this step.
  std::optional<Cell> waiting_;  // A suggestion that counts only if the agent would do otherwise.
  std::optional<Cell> obeyed_;
  bool unanswered_ = false;

  // Scratch.
  Row legal_;
  SparseRows probabilities_;
};

}  // namespace fogbench::advice
