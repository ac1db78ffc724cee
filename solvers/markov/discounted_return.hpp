#pragma once

#include "fogbench/solvers/markov/leaky_system.hpp"
#include "fogbench/solvers/markov/objective.hpp"

namespace fogbench::markov {

// The exact discounted return from the start. One elimination gives the nodes' values v and their
// discounted visits c, and the gradient is c times the outlook of v.
class DiscountedReturn final : public Objective {
 public:
  // Throws a UsageError if the discount is 1.
  DiscountedReturn(const EmissionForm& form, int memory);

  double value(const Controller& controller) override;
  const Slope& slope() override;

  // All of the controller last valued.
  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] const Numbers& values() const { return values_; }
  const Numbers& visits();
  LeakySystem& system() { return system_; }  // x = b + γ P x.

 private:
  Chain chain_;
  LeakySystem system_;
  Numbers values_;
  Numbers visits_;  // Empty until asked for.
  Numbers outlook_;
  Slope slope_;
};

}  // namespace fogbench::markov
