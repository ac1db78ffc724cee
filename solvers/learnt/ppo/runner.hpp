#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "fogbench/solvers/crowd.hpp"
#include "fogbench/solvers/learnt/ppo/agent.hpp"

namespace fogbench::learnt {

// Episodes in lanes, which an agent plays a stretch at a time. One thread uses it at a time.
class Runner {
 public:
  struct Settings {
    std::size_t minibatches = 1;
    std::size_t lanes_each = 1;  // In this runner's part of a minibatch.
    std::size_t steps = 1;
    float discount = 1;
    std::array<float, 2> lambdas = {};  // By critic. The first one's advantages train the actor.
  };
  // Since they were last taken.
  struct Totals {
    double returns = 0;  // Of the episodes that ended, by the domain's discount.
    double episodes = 0;
    double squares = 0;  // Of each step's discounted sum of the rewards so far.
    double steps = 0;
  };

  // The model and the agent outlive it.
  Runner(const Model& model, const Agent& agent, const Settings& settings, Stream stream);

  void play();
  Totals take_totals() { return std::exchange(totals_, {}); }
  // Adds advantages and targets to what was played, by generalised advantage estimation.
  void assess();

  [[nodiscard]] const Stretches& minibatch(std::size_t index) const { return minibatches_[index]; }

 private:
  struct Lane {
    int step = 0;
    double weight = 1;
    double total = 0;
    double recent = 0;
  };
  struct Ending {
    float reward = 0;
    bool ends = false;
    bool capped = false;  // It would have gone on.
  };

  void look(std::vector<float>& memories);
  void act(Stream stream);
  void note_step();

  const Agent* agent_;
  Settings settings_;
  Stream stream_;
  Crowd crowd_;
  std::vector<Lane> lanes_;
  Buffer seen_;
  Buffer legal_;
  std::vector<float> memories_, inputs_, logits_, values_;
  std::vector<Ending> endings_;  // By step, then lane.
  std::vector<Stretches> minibatches_;
  Totals totals_;
};

}  // namespace fogbench::learnt
