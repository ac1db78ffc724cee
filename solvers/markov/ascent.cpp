#include "fogbench/solvers/markov/ascent.hpp"

#include <algorithm>
#include <cmath>

namespace fogbench::markov {
namespace {

constexpr int kMostEvaluations = 3000;
constexpr double kSufficientRise = 1e-4;  // Of what the gradient promises.
constexpr double kFlat = 1e-10;           // Relative to the value, as is the next.
constexpr double kRounding = 1e-15;

// The slope with each row's largest entry at 0, so that long steps lose no digits.
struct Direction {
  void take(const Slope& slope, const Controller& at) {
    const std::size_t width = at.choices();
    gradient = slope.gradient;
    scaled.resize(gradient.size());
    steepest = promise = 0;
    for (std::size_t view = 0; view < slope.masses.size(); ++view) {
      const double best = std::ranges::max(std::span(gradient).subspan(view * width, width));
      const double scale = slope.masses[view] > 1e-150 ? 1 / slope.masses[view] : 0;
      for (std::size_t k = view * width; k < (view + 1) * width; ++k) {
        gradient[k] -= best;
        scaled[k] = scale * gradient[k];
        steepest = std::max(steepest, -scaled[k]);
        promise -= at.chances[k] * gradient[k];
      }
    }
  }

  Numbers gradient;
  Numbers scaled;
  double steepest = 0;
  double promise = 0;  // The rise, to first order, if every view took its best choice.
};

}  // namespace

void project_on_simplex(std::span<double> row, Numbers& sorted) {
  sorted.assign(row.begin(), row.end());
  std::ranges::sort(sorted, std::greater());
  double excess = -1;
  double level = sorted.front() - 1;
  for (std::size_t count = 1; count <= sorted.size(); ++count) {
    excess += sorted[count - 1];
    level = std::max(level, excess / static_cast<double>(count));
  }
  for (double& value : row) value = std::max(value - level, 0.0);
}

double ascend(Objective& objective, Controller& controller, Leash& leash) {
  double value = objective.value(controller);
  leash.note(value);
  if (!leash.allows()) return value;
  Direction direction;
  direction.take(objective.slope(), controller);
  if (direction.steepest == 0) return value;
  double step = 0.5 / direction.steepest;

  Controller trial = controller;
  Numbers scratch;
  const std::size_t width = controller.choices();
  for (int done = 0; done < kMostEvaluations && direction.promise > kFlat * std::abs(value); ++done) {
    for (std::size_t k = 0; k < trial.chances.size(); ++k) {
      trial.chances[k] = controller.chances[k] + (step * direction.scaled[k]);
    }
    for (std::size_t first = 0; first < trial.chances.size(); first += width) {
      project_on_simplex(std::span(trial.chances).subspan(first, width), scratch);
    }
    double expected = 0;
    for (std::size_t k = 0; k < trial.chances.size(); ++k) {
      expected += direction.gradient[k] * (trial.chances[k] - controller.chances[k]);
    }
    if (expected <= kRounding * std::abs(value) || !leash.allows()) break;
    const double reached = objective.value(trial);
    if (std::isfinite(reached) && reached >= value + (kSufficientRise * expected)) {
      leash.note(value = reached);
      std::swap(controller.chances, trial.chances);
      direction.take(objective.slope(), controller);
      step = std::min(2 * step, 1e100);
    } else {
      step /= 2;
    }
  }
  return value;
}

}  // namespace fogbench::markov
