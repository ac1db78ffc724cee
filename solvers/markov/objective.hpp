#pragma once

#include "fogbench/solvers/markov/chain.hpp"

namespace fogbench::markov {

struct Slope {
  // The derivative by each of a controller's chances. Only differences within a row mean anything.
  Numbers gradient;
  Numbers masses;  // How often each view is met, which is the scale of its row.
};

// What a controller is worth. One object serves one thread.
class Objective {
 public:
  virtual ~Objective() = default;
  virtual double value(const Controller& controller) = 0;
  // At the controller last valued.
  virtual const Slope& slope() = 0;
};

}  // namespace fogbench::markov
