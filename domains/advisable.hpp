#pragma once

#include <optional>

#include "fogbench/kernels/columns.hpp"

namespace fogbench {

// What a model may add, as a second base class, for experiments with advice.
class Advisable {
 public:
  virtual ~Advisable() = default;

  // An action under which the agent stays and the world goes on, as it does during a question.
  [[nodiscard]] virtual Cell idle_action() const = 0;

  // What a rule of thumb suggests in a state, if it suggests anything.
  [[nodiscard]] virtual std::optional<Cell> hint(RowView state) const = 0;
};

}  // namespace fogbench
