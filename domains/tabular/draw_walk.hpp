#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <vector>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/noise.hpp"

namespace fogbench {

// Steers repeated runs of a domain's rules through every sequence of discrete draws, depth first.
class DrawWalk final : public DrawScript {
 public:
  // Also what stops rules that draw until they succeed.
  static constexpr std::size_t kMaxDraws = 64;

  // Call before each run. Until `advance`, every run takes the same path.
  void rewind() {
    depth_ = 0;
    probability_ = 1;
    drew_continuous_ = false;
  }

  // Moves to the next path; false after the last, and the walk may then start afresh.
  bool advance() {
    while (!path_.empty() && ++path_.back().taken == path_.back().count) path_.pop_back();
    return !path_.empty();
  }

  // Of the last run.
  [[nodiscard]] double probability() const { return probability_; }
  [[nodiscard]] bool drew_continuous() const { return drew_continuous_; }

  bool bernoulli(double probability) override {
    if (!(probability > 0) || probability >= 1) return probability >= 1;
    const bool success = branch(2) == 1;
    probability_ *= success ? probability : 1 - probability;
    return success;
  }

  int choice(int count) override {
    if (count <= 1) return 0;
    probability_ /= count;
    return branch(count);
  }

  void continuous() override { drew_continuous_ = true; }

 private:
  struct Fork {
    int taken = 0;
    int count = 0;
  };

  int branch(int count) {
    if (depth_ == kMaxDraws) {
      throw UsageError(fmt::format("its rules make more than {} draws at a time", kMaxDraws));
    }
    if (depth_ == path_.size()) path_.push_back({0, count});
    return path_[depth_++].taken;
  }

  std::vector<Fork> path_;
  std::size_t depth_ = 0;
  double probability_ = 1;
  bool drew_continuous_ = false;
};

}  // namespace fogbench
