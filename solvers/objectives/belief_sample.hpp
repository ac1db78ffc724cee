#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_set>
#include <vector>

#include "fogbench/domains/tabular/successors.hpp"

namespace fogbench::objectives {

// A belief at which a point-based solver backs up, with what each action may lead to.
struct SampledBelief {
  struct Outcome {
    int group = 0;
    int observation = 0;
    double probability = 0;
  };

  int group = 0;
  std::uint64_t name = 0;  // A hash, which beliefs that are nearly equal share.
  // Row 0 is the belief. Row i + 1 is that of outcome i, times its probability.
  SparseRows rows;
  std::vector<Outcome> outcomes;
  std::vector<std::size_t> first_outcome;  // By action, and one more.

  [[nodiscard]] SparseView belief() const { return rows.row(0); }
  [[nodiscard]] SparseView after(std::size_t outcome) const { return rows.row(outcome + 1); }
};

// Distinct beliefs, in the order in which they were met, up to a limit.
class BeliefSample {
 public:
  BeliefSample(const Tabular& table, std::size_t most);

  // The belief is scaled to sum to 1.
  SampledBelief expand(int group, SparseView belief);
  // Does nothing if the sample is full, or has this belief.
  void add(SampledBelief point);

  [[nodiscard]] const std::deque<SampledBelief>& beliefs() const { return beliefs_; }

 private:
  const Tabular* table_;
  std::size_t most_;
  std::size_t entries_ = 0;
  Successors successors_;
  std::deque<SampledBelief> beliefs_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace fogbench::objectives
