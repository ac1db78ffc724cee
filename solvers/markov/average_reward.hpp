#pragma once

#include <vector>

#include "fogbench/solvers/markov/leaky_system.hpp"
#include "fogbench/solvers/markov/objective.hpp"

namespace fogbench::markov {

// The exact long-run reward per step from the start, for periodic chains and for those with several
// closed classes too. Each closed class gets an anchor node, and the chain leaks on entering one;
// a class's gain is then the reward of a round trip from its anchor, over that trip's length.
//
// The gradient includes the change in which class is reached. It holds while no chance moves to or
// from 0, where the classes may change and the gain may jump.
class AverageReward final : public Objective {
 public:
  AverageReward(const EmissionForm& form, int memory) : chain_(form, memory) {}

  double value(const Controller& controller) override;
  const Slope& slope() override;

  // Of the controller last valued, whether the start can reach them or not.
  [[nodiscard]] int closed_classes() const { return static_cast<int>(anchors_.size()); }

 private:
  static constexpr int kTransient = -1;

  void find_classes();
  void count_round_trips();
  bool move_rare_anchors();

  Chain chain_;
  LeakySystem system_;
  std::vector<int> classes_;  // By node.
  std::vector<int> anchors_;  // By class.
  Numbers trip_lengths_;      // By class.
  Numbers trip_visits_;       // By node, in one round trip of its class.
  Numbers gains_;             // By node.
  Numbers outlook_;
  Slope slope_;
};

// No policy's gain is above this, even if it sees the state.
double gain_bound(const EmissionForm& form);

}  // namespace fogbench::markov
