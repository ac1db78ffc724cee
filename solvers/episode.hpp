#pragma once

#include <cstdint>
#include <vector>

#include "fogbench/solvers/solver.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {

inline constexpr int kMaxHorizon = 1'000'000;

struct EpisodeSetup {
  std::uint64_t seed = 0;
  std::uint64_t index = 0;
  int horizon = 1;
  Budget budget;
};

struct EpisodeResult {
  double discounted_return = 0;
  double undiscounted_return = 0;
  int steps = 0;
  bool reached_terminal = false;
  std::vector<double> decision_seconds;  // Wall time of each decision.
  double belief_seconds = 0;             // All updates, outside the budget.
  double prepare_seconds = 0;            // Solver::prepare, outside the budget.
  Effort effort;
  int threads_used = 1;  // The most in any decision.
  std::uint64_t depletions = 0;
  Measures measures;  // The solver's, and the discounted return of each part of the reward.
};

// One episode: belief, solver, action, world, and round again.
//
// With a solver's Consultation it may be a chain of trials. The horizon then caps each of them, and
// the returns and measures are means over them.
class Episode {
 public:
  // Resets the belief. The model, the solver and the belief outlive the episode.
  Episode(const Model& model, Solver& solver, Belief& belief, const EpisodeSetup& setup);

  [[nodiscard]] bool over() const;

  // Asks the solver and records the cost. Asking again before acting draws fresh random numbers.
  Decision decide();

  // Steps the world and, if the episode goes on, the belief. Throws on an illegal action.
  void act(RowView action);

  // Plays to the end.
  const EpisodeResult& play();

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const EpisodeResult& result() const { return result_; }

 private:
  [[nodiscard]] Stream trial_stream(Purpose purpose) const;
  [[nodiscard]] Stream stream(Purpose purpose) const;
  [[nodiscard]] int trials() const;
  [[nodiscard]] bool trial_over() const;
  [[nodiscard]] bool is_ask(RowView action) const;
  void begin_trial();
  void next_trial_if_due();
  void pass_suggestion();
  Decision ask_solver();
  void wait(World& world) const;
  void add_rewards();

  const Model* model_;
  Solver* solver_;
  Belief* belief_;
  EpisodeSetup setup_;
  const Consultation* consultation_;  // May be null.
  int trial_ = 0;
  World world_;
  EpisodeResult result_;
  double trial_return_ = 0;
  std::uint64_t earlier_depletions_ = 0;
  double reward_weight_ = 1;
  std::uint64_t attempts_ = 0;  // Decisions asked for at this step.
};

}  // namespace fogbench
