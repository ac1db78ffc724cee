#pragma once

#include <memory>
#include <optional>

#include "fogbench/solvers/advice/guide.hpp"
#include "fogbench/solvers/advice/playbook.hpp"
#include "fogbench/solvers/advice/settings.hpp"

namespace fogbench::advice {

// What is known of how to play a model before any episode. The agent and the suggester share it.
struct Expertise {
  // Reads or solves the policy, unless a planner takes its place. The model outlives this.
  Expertise(const Model& played, const PolicySettings& settings);

  const Model* model;
  std::optional<Playbook> playbook;
  std::unique_ptr<Guide> guide;
};

// The model with the ask action, as this agent supposes it to be.
Tabular asking_table(const Model& model, const AgentSettings& agent, const LikelihoodTable& chances,
                     bool continuing);

}  // namespace fogbench::advice
