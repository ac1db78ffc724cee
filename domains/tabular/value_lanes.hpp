#pragma once

#include <cstddef>
#include <vector>

#include "fogbench/domains/tabular/action_values.hpp"
#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// Action values as floats, for look-ups in lanes. States are given as the indices that
// StateRows::find returns; one that it did not find is worth 0, like the end of an episode.
class ValueLanes {
 public:
  explicit ValueLanes(const ActionValues& values);

  // The value of each state's best action, and that action (the first, of equals).
  void best_values(const Cell* states, float* out, std::size_t count) const;
  void best_actions(const Cell* states, Cell* out, std::size_t count) const;

  void action_values(Cell action, const Cell* states, float* out, std::size_t count) const;

  struct Choice {
    Cell action = 0;
    float value = 0;  // Summed over the set, with its weights.
  };
  // The one action that is best for a whole set. With null weights, each is 1.
  [[nodiscard]] Choice best_for_set(const Cell* states, const float* weights,
                                    std::size_t count) const;

 private:
  std::size_t actions_;
  std::vector<float> values_;  // State after state, then room for a register to read past the end.
  std::vector<float> best_values_;
  std::vector<Cell> best_actions_;
};

}  // namespace fogbench
