#pragma once

#include <gmock/gmock.h>

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/markov/chain.hpp"
#include "fogbench/solvers/markov/restarts.hpp"

namespace fogbench::markov {

// A form, with the table that it points into.
struct Problem {
  Problem(Tabular source, First first) : table(std::move(source)), form(table, first) {}
  Problem(std::string_view domain, First first)
      : Problem(Domain(domain).model()->tabulation().table(), first) {}
  Problem(const Problem&) = delete;

  Tabular table;
  EmissionForm form;
};

inline Controller random_controller(const EmissionForm& form, int memory, std::uint64_t seed) {
  Controller controller = Controller::uniform(form, memory);
  draw_rows(controller.chances, controller.choices(), 2, Stream(seed));
  return controller;
}

// The first of two actions has the chance p, whatever is seen.
inline Controller mixture(const EmissionForm& form, double p) {
  Controller controller = Controller::uniform(form, 1);
  for (std::size_t k = 0; k < controller.chances.size(); ++k) {
    controller.chances[k] = k % 2 == 0 ? p : 1 - p;
  }
  return controller;
}

inline RestartSetup attempts(int count, int threads = 1) {
  return {.budget = {Budget::Kind::kSimulations, static_cast<double>(count)}, .threads = threads};
}

// Checks a gradient by central differences, moving chance between each pair of neighbours that lie
// in one run of `width`.
template <class Function>
void expect_gradient(const Numbers& gradient, const Controller& at, std::size_t width, Function f) {
  constexpr double kShift = 1e-6;
  for (std::size_t k = 0; k + 1 < gradient.size(); ++k) {
    if ((k + 1) % width == 0) continue;
    const auto shifted = [&](double shift) {
      Controller moved = at;
      moved.chances[k] += shift;
      moved.chances[k + 1] -= shift;
      return f(moved);
    };
    const double slope = (shifted(kShift) - shifted(-kShift)) / (2 * kShift);
    EXPECT_NEAR(gradient[k] - gradient[k + 1], slope, 1e-6 * (1 + std::abs(slope))) << k;
  }
}

}  // namespace fogbench::markov
