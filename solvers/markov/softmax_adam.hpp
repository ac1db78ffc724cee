#pragma once

#include "fogbench/solvers/markov/chain.hpp"

namespace fogbench::markov {

// Rows of chances, each the softmax of its logits, which climb by Adam (Kingma and Ba, 2015).
class SoftmaxAdam {
 public:
  SoftmaxAdam(Numbers logits, int width, double step);

  [[nodiscard]] const Numbers& chances() const { return chances_; }

  // Takes one step up a gradient that is given by the chances, and spoils it.
  void climb(Numbers& gradient);

 private:
  void refresh();

  Numbers logits_;
  int width_;
  double step_;
  Numbers chances_;
  Numbers means_;
  Numbers squares_;
  double mean_start_ = 1;  // The weight that each average still gives to its starting 0.
  double square_start_ = 1;
};

}  // namespace fogbench::markov
