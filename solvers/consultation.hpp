#pragma once

// Advice during an episode. The suggester stands with the world and sees its hidden state. The
// listener stands with the solver and never does. Only an action's index passes between them.

#include <optional>

#include "fogbench/solvers/solver.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {

class Suggester {
 public:
  virtual ~Suggester() = default;

  virtual void begin_trial(int /*trial*/, const World& /*world*/) {}
  // After each step that does not end the trial.
  virtual void watch(const World& /*world*/) {}
  // Nothing if it has no answer.
  [[nodiscard]] virtual std::optional<Cell> suggest(const World& world, Stream stream) = 0;
  virtual void add_measures(Measures& /*of_trial*/) const {}
};

class Listener {
 public:
  virtual ~Listener() = default;

  // Before the belief is reset. Trials count from 0.
  virtual void begin_trial(int trial) = 0;
  // Before each step's decision, whether or not anything has arrived.
  virtual void hear(std::optional<Cell> suggestion, Stream stream) = 0;
  // An answer is heard at the next step. Without one, the solver decides again and may not ask.
  virtual void asked(bool answered) = 0;
  virtual void add_measures(Measures& of_trial) const = 0;
};

// Asking takes a step. Its action is the one past the model's last.
struct AskRules {
  double cost = 1;
  std::optional<Cell> idle;  // The world moves as under this action; without one it stands still.
};

// How an episode lets the two talk. Such an episode may be a chain of trials, each in a new world,
// over which the listener keeps what it has learnt of the suggester.
struct Consultation {
  Suggester* suggester = nullptr;  // Null if nobody speaks.
  Listener* listener = nullptr;
  int trials = 1;
  double reception = 1;                        // The chance that a suggestion arrives.
  std::optional<AskRules> ask = std::nullopt;  // If set, suggestions come only on request.

  void begin_trial(int trial, const World& world) const;
  void watch(const World& world) const;

  // What arrives from the suggester in this world.
  [[nodiscard]] std::optional<Cell> message(const World& world) const;

  // Adds a trial to an episode's measures: each figure to its mean over the trials and, if there
  // are several, as `name[n]` for the n-th.
  void add_trial(int trial, int steps, double discounted_return, Measures& measures) const;
};

}  // namespace fogbench
