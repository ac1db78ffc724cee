#pragma once

// One step of a model whose states and observations are real numbers, in plain values.

#include <algorithm>
#include <bit>
#include <vector>

#include "fogbench/domains/domain.hpp"

namespace fogbench {

using Reals = std::vector<float>;

inline Row cells_of(const Reals& values) {
  Row cells(values.size());
  std::ranges::transform(values, cells.begin(), std::bit_cast<Cell, float>);
  return cells;
}

inline Reals reals_of(const Row& cells) {
  Reals values(cells.size());
  std::ranges::transform(cells, values.begin(), std::bit_cast<float, Cell>);
  return values;
}

struct RealStep {
  RealStep(const Model& model, const Reals& from, const Row& action, Cell key = 0)
      : observed(model.info().observations.width) {
    Row cells = cells_of(from);
    model.step(
        {single(cells), repeated(action), single(cells), single(observed), {&reward, 1, 1}, &ended},
        1, {.stream = Stream(7), .first_key = key});
    state = reals_of(cells);
  }

  Row observed;
  Reals state;
  float reward = 0;
  Cell ended = 0;
};

inline float log_likelihood_of(const Model& model, const Reals& state, const Row& action,
                               const Row& observed) {
  float value = 0;
  model.log_likelihood(repeated(cells_of(state)), repeated(action), repeated(observed), &value, 1);
  return value;
}

}  // namespace fogbench
