#pragma once

#include <vector>

#include "fogbench/solvers/learnt/weights_file.hpp"
#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::learnt {

// The record of a training, over all its runs: a point for each iteration.
class Curves {
 public:
  struct Point {
    float cpu_seconds = 0;  // So far, over all threads.
    float episodes = 0;     // So far.
    float mean_return = 0;  // Of this iteration's episodes, which explore.
    float value_loss = 0;
    float policy_loss = 0;
  };

  Curves() = default;
  explicit Curves(const WeightsFile& file);

  void add(const Point& point) { points_.push_back(point); }
  [[nodiscard]] std::size_t size() const { return points_.size(); }
  // Zeros before the first iteration.
  [[nodiscard]] Point last() const { return points_.empty() ? Point() : points_.back(); }

  void save(Arrays& arrays) const;
  // The totals, and the lists that the `learning` plot draws.
  [[nodiscard]] Figures figures() const;

 private:
  std::vector<Point> points_;
};

}  // namespace fogbench::learnt
