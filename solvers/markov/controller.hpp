#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fogbench/kernels/stream.hpp"
#include "fogbench/solvers/markov/emission_form.hpp"

namespace fogbench::markov {

inline constexpr int kMaxMemory = 64;

// A stochastic policy with a few memory states; with one it is memoryless. Memory starts at 0.
// At each step the agent has a *view*, its signal and memory state, and draws a *choice*, its
// action and next memory state. Both are numbered with the memory varying fastest.
struct Controller {
  int actions = 0;
  int memory = 1;
  std::vector<double> chances;  // View by choice.

  // Every choice is equally likely.
  static Controller uniform(const EmissionForm& form, int memory);

  [[nodiscard]] int choices() const { return actions * memory; }
  [[nodiscard]] int views() const { return static_cast<int>(chances.size()) / choices(); }
  [[nodiscard]] std::span<const double> row(std::size_t view) const {
    return std::span(chances).subspan(view * choices(), choices());
  }

  // From the chances of the actions, view by action, and of the next memory states given those.
  void compose(std::span<const double> policy, std::span<const double> updates);
};

// One name for each of these things with each memory state, in the order of views and of nodes.
std::vector<std::string> with_memory(const std::vector<std::string>& names, int memory);

// Fills rows of `width` with draws from a symmetric Dirichlet law. At concentration 1 they are
// uniform on the simplex, and below 1 they lean to its corners.
void draw_rows(std::span<double> rows, int width, double concentration, Stream stream);

}  // namespace fogbench::markov
