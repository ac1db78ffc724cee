#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/episode.hpp"

namespace fogbench {

// Who plays what, as the user wrote it.
struct Setting {
  std::string domain;
  std::string solver;
  std::string belief = {};  // Empty: the solver's own.
  int threads = 1;
  int horizon = 0;  // 0: the domain's own.

  bool operator==(const Setting&) const = default;
};

// A model, a solver and a belief that serve one episode after another. They are built again only
// if the domain varies by episode. It may start threads, so a process that forks makes none.
class Player {
 public:
  // Throws a UsageError if the setting names something unknown or the parts do not fit.
  Player(const Setting& setting, std::uint64_t seed);
  // `domain` is the setting's own, and may already hold its model.
  Player(const Setting& setting, std::uint64_t seed, Domain domain);

  // The episode is valid until the next start.
  Episode start(std::uint64_t index, const Budget& budget);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] bool reads_belief() const { return solver_choice_.entry->reads_belief; }

  // All that decides the results, with each "auto" replaced by its choice.
  [[nodiscard]] Json resolved(const Budget& budget) const;

 private:
  void build_for(std::uint64_t index);

  std::uint64_t seed_;
  int threads_;
  int horizon_;
  Domain domain_;
  Configured<SolverEntry> solver_choice_;
  Configured<BeliefEntry> belief_choice_;
  std::shared_ptr<const Model> model_;  // Outlives the two below.
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Belief> belief_;
};

}  // namespace fogbench
