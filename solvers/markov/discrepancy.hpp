#pragma once

// The λ-discrepancy (Allen, Kirtland, Tao et al., 2024): how far apart the TD(λ) fixed points over
// an agent's views are, for two values of λ. It is 0 for every policy if the views are Markov, so
// any other value shows hidden state. A 0 proves nothing.

#include <array>

#include "fogbench/solvers/markov/discounted_return.hpp"

namespace fogbench::markov {

// What TD(λ) converges to if step t has the weight γ^t. Views that are never met have the value 0.
struct FixedPoint {
  double lambda = 0;
  Numbers values = {};         // By view.
  Numbers action_values = {};  // View by action.
};

// Mean squared differences, with no root taken, over the views met in states that are not terminal.
struct Distances {
  double q_uniform = 0;  // Views count alike, and actions by their chances.
  double v_uniform = 0;
  double q_occupancy = 0;  // Views count by their discounted visits.
  double v_occupancy = 0;
  double q_max = 0;  // The largest differences, not squared.
  double v_max = 0;
};

// One object serves one thread.
class Discrepancy {
 public:
  Discrepancy(const EmissionForm& form, int memory, std::array<double, 2> lambdas);

  const Distances& measure(const Controller& controller);

  // All of the controller last measured.
  [[nodiscard]] double discounted_return() const { return return_; }
  [[nodiscard]] const Numbers& node_values() const { return plain_.values(); }
  [[nodiscard]] const Numbers& view_visits() const { return masses_; }
  [[nodiscard]] const FixedPoint& fixed_point(int side) const { return sides_[side]; }
  // The derivative of q_uniform by each chance, for changes that keep the actions' chances.
  const Numbers& memory_gradient();

 private:
  struct Side : FixedPoint {
    LeakySystem system = {};
    Numbers unknowns = {};  // The λ-return on entering each node, then the views' values.
    Numbers outlook = {};
    Numbers choice_values = {};  // View by choice.
  };

  void solve_equations(Side& side);
  void find_fixed_point(Side& side);
  void compare();
  void add_gradient(Side& side, double sign);

  DiscountedReturn plain_;
  std::array<Side, 2> sides_;
  double return_ = 0;
  Numbers policy_;  // View by action.
  Numbers masses_;  // By view, as are the next two.
  Numbers inverse_masses_;
  Numbers weights_;
  Distances distances_;

  Numbers gradient_;
  Numbers visit_slopes_;  // The derivative by each node's visits.
  Numbers pulls_;         // Scratch, as are the rest.
  Numbers pulled_chances_;
  Numbers adjoint_;
  Numbers scratch_;
};

}  // namespace fogbench::markov
