#include "fogbench/solvers/markov/ascent.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace fogbench::markov {
namespace {

constexpr int kMostEvaluations = 3000;
constexpr std::size_t kRemembered = 8;    // A move must beat the worst of this many last values.
constexpr double kGrowth = 1000;          // The most that a step may be of the one before.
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

  void move(const Controller& from, double step, Controller& to) {
    for (std::size_t k = 0; k < scaled.size(); ++k)
      to.chances[k] = from.chances[k] + (step * scaled[k]);
    for (std::size_t first = 0; first < scaled.size(); first += from.choices()) {
      project_on_simplex(std::span(to.chances).subspan(first, from.choices()), scratch);
    }
  }

  // To first order.
  [[nodiscard]] double rise(const Controller& from, const Controller& to) const {
    double sum = 0;
    for (std::size_t k = 0; k < gradient.size(); ++k)
      sum += gradient[k] * (to.chances[k] - from.chances[k]);
    return sum;
  }

  Numbers scratch;
  Numbers gradient;
  Numbers scaled;
  double steepest = 0;
  double promise = 0;  // The rise, to first order, if every view took its best choice.
};

double squared_length(const Controller& from, const Controller& to, const Numbers& masses) {
  double sum = 0;
  for (std::size_t view = 0, k = 0; view < masses.size(); ++view) {
    for (; k < (view + 1) * from.choices(); ++k) {
      sum += masses[view] * (to.chances[k] - from.chances[k]) * (to.chances[k] - from.chances[k]);
    }
  }
  return sum;
}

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
  double best = objective.value(controller);
  leash.note(best);
  if (!leash.allows()) return best;
  Direction direction;
  direction.take(objective.slope(), controller);
  if (direction.steepest == 0) return best;
  double step = 0.5 / direction.steepest;

  Controller here = controller;
  Controller trial = controller;
  std::array<double, kRemembered> recent{};
  recent.fill(best);
  std::size_t moves = 0;
  for (int done = 0; done < kMostEvaluations && direction.promise > kFlat * std::abs(best);
       ++done) {
    direction.move(here, step, trial);
    const double expected = direction.rise(here, trial);
    if (expected <= kRounding * std::abs(best) || !leash.allows()) break;
    const double reached = objective.value(trial);
    if (!std::isfinite(reached) ||
        reached < std::ranges::min(recent) + (kSufficientRise * expected)) {
      step /= 4;
      continue;
    }
    recent[moves++ % kRemembered] = reached;
    if (reached > best) {
      leash.note(best = reached);
      controller = trial;
    }
    const Slope& slope = objective.slope();
    direction.take(slope, trial);
    // The step that would have been exact on a parabola with the curvature just met.
    const double bend = expected - direction.rise(here, trial);
    step = std::min({bend > 0 ? squared_length(here, trial, slope.masses) / bend : 1e100,
                     kGrowth * step, 1e100});
    std::swap(here, trial);
  }
  return best;
}

}  // namespace fogbench::markov
