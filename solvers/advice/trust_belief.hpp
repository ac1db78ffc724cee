#pragma once

#include <memory>
#include <vector>

#include "fogbench/solvers/advice/likelihood.hpp"
#include "fogbench/solvers/belief/belief.hpp"

namespace fogbench::advice {

// A belief over the state and the suggester's type together (Asmar and Kochenderfer, 2025). The two
// become correlated, since what a suggestion says of each depends on the other.
class TrustBelief : public Belief {
 public:
  // Bayes' rule on a suggestion, with no step in time. One that nothing explains changes nothing.
  virtual void hear(Cell suggestion, Stream stream) = 0;

  [[nodiscard]] virtual std::vector<double> type_chances() const = 0;
  // The chances that the next reset starts from.
  virtual void suppose(std::vector<double> type_chances) = 0;
};

// In particles, with the options of the `particles` belief. The arguments outlive it.
std::unique_ptr<TrustBelief> particle_trust(const Model& model, const Likelihood& likelihood,
                                            Options& options, int threads);

}  // namespace fogbench::advice
