#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/markov/controller.hpp"
#include "fogbench/solvers/markov/evaluation.hpp"

namespace fogbench::markov {

inline constexpr double kMaxSimulatedDiscount = 0.99999;
inline constexpr double kMaxSimulatedSteps = 1e11;

// Episodes of a controller, played in lanes and summed in batches. Each ends with chance 1 - γ at
// every step and is not discounted. Step t then has the weight γ^t, as in the closed forms.
// The keys are the controller's views or its nodes.
class Simulation {
 public:
  // Throws a UsageError past kMaxKeys or kMaxSimulatedDiscount.
  Simulation(const EmissionForm& form, const Controller& controller, Over over, double lambda,
             Stream stream);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  // Plays on until there are this many episodes. The result does not depend on the team.
  void play_until(std::uint64_t episodes, Team& team);

  [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
  [[nodiscard]] int keys() const { return keys_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  class Lanes;
  int keys_;
  std::unique_ptr<const Lanes> lanes_;
  Stream stream_;
  std::vector<Batch> batches_;
  std::uint64_t episodes_ = 0;
  std::uint64_t steps_ = 0;
};

}  // namespace fogbench::markov
