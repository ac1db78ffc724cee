#pragma once

#include <cstddef>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {

// Answers the discrete draws of one lane in place of random numbers, so that a caller can walk
// every outcome of a domain's rules and learn its exact probability.
class DrawScript {
 public:
  virtual ~DrawScript() = default;
  virtual bool bernoulli(double probability) = 0;
  virtual int choice(int count) = 0;
  // Called when the rules make a draw whose outcomes cannot be listed.
  virtual void continuous() = 0;
};

// The randomness of one batch. What a lane draws depends on the stream and the lane's key alone,
// so it is the same however lanes are grouped into calls or threads.
struct Noise {
  Stream stream{0};
  Cell first_key = 0;            // Lane i has the key first_key + i...
  const Cell* keys = nullptr;    // ...unless the keys are given.
  DrawScript* script = nullptr;  // Batches of one lane only.

  [[nodiscard]] Noise child(std::uint64_t index) const {
    return {stream.child(index), first_key, keys, script};
  }
};

}  // namespace fogbench
