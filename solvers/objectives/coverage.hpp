#pragma once

#include <optional>
#include <vector>

#include "fogbench/solvers/objectives/front.hpp"

namespace fogbench::objectives {

// The bookkeeping of optimistic linear support (Roijers, 2016): the vectors that are best at some
// weight so far, and the weight at which another could gain the most.
class Coverage {
 public:
  // A gain of `epsilon` or less is not worth a solve or a vector.
  Coverage(std::size_t objectives, double epsilon);

  // The pure weights first, then the corner of greatest optimistic gain. Nothing once all is done.
  [[nodiscard]] std::optional<Value> next_weights() const;

  // Takes the value of a policy, if it gains at some weight.
  void offer(const Value& value);
  // Notes that a solver has offered its best at the weights that next_weights gave.
  void close(const Value& weights);

  [[nodiscard]] const Front& front() const { return front_; }

 private:
  // A vertex of the front's upper envelope over the weights.
  struct Corner {
    Value weights;
    double utility = 0;
  };

  void insert(const Value& value);
  void add_corners_of_last();
  void add_corner(const std::vector<std::size_t>& tight);
  [[nodiscard]] bool best_somewhere(std::size_t index) const;
  [[nodiscard]] double optimistic_utility(const Value& weights) const;

  std::size_t objectives_;
  double epsilon_;
  Front front_;
  std::vector<Corner> corners_;
  std::vector<Corner> solved_;  // The pure weights come first.
};

}  // namespace fogbench::objectives
