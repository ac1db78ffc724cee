#pragma once

#include <cstddef>

#include "fogbench/domains/model.hpp"

namespace fogbench {

// Finds a node's first continuous action: of several draws, the one that earns most at once. With
// the few visits that a deep node gets, blind draws would seldom find what its belief is good for.
class Proposals {
 public:
  Proposals(const Model& model, std::size_t draws);

  [[nodiscard]] bool in_use() const { return draws_ > 1; }

  // The best of the actions that `key` plus an offset gives on `stream`, as that offset. It is
  // tried on the first few of `count` states, which share `history`.
  Cell best_offset(Stream stream, Cell key, ConstColumns states, std::size_t count,
                   ConstColumns history, std::uint64_t& model_steps);

 private:
  const Model* model_;
  std::size_t draws_;
  Buffer actions_;
  Buffer states_;
  Row keys_;
  Row ended_;
  AlignedVector<float> rewards_;
  AlignedVector<float> totals_;
};

}  // namespace fogbench
