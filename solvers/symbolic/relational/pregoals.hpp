#pragma once

// Watches episodes, and keeps for each verb what its states have in common: all where it is legal,
// and those just before each kind of goal. A goal is a reward above 0, an episode that ends without
// a loss, or one of the domain's subgoals.

#include <span>
#include <vector>

#include "fogbench/solvers/symbolic/relational/generalisation.hpp"
#include "fogbench/solvers/symbolic/relational/scenes.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench::symbolic {

class PreGoals {
 public:
  struct Settings {
    bool examined =
        true;  // Only the action that was taken gets a pre-goal, not all that rules yield.
    Softness softness = Softness::kOff;
    double omit = 0;  // The chance that a true fact goes unseen.
    int horizon = 1;
  };

  PreGoals(const Vocabulary& vocabulary, const Settings& settings);

  // Plays one episode.
  void watch(const Model& model, std::span<const Rule> policy, Stream stream);

  // The lists of facts that the verb's pre-goals have, less those that hold wherever it is legal.
  [[nodiscard]] std::vector<std::vector<Literal>> of(std::size_t verb) const;

 private:
  struct OfVerb {
    std::vector<Literal> facts;
    Generalisation legal;
    std::vector<Generalisation> goals;  // The subgoals, and then the goal.
  };

  std::vector<bool> describe(const Match& match);
  std::vector<bool> subgoals_met(const Model& model, const World& world) const;

  const Vocabulary* vocabulary_;
  Settings settings_;
  std::vector<OfVerb> verbs_;
  Scenes scenes_;
};

}  // namespace fogbench::symbolic
