#include "fogbench/bench/micro/plain_filter.hpp"

#include <algorithm>
#include <boost/random/exponential_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>

namespace fogbench {
namespace {

// Walks the cumulative weights to each of a rising sequence of points in [0, 1).
template <class NextPoint>
void walk(std::span<const double> weights, std::span<std::uint32_t> ancestors, NextPoint point) {
  std::uint32_t particle = 0;
  double reached = weights[0];
  for (std::size_t index = 0; index < ancestors.size(); ++index) {
    const double target = point(index);
    while (reached < target && particle + 1 < weights.size()) reached += weights[++particle];
    ancestors[index] = particle;
  }
}

// Sorted uniform points are the normalised partial sums of exponential gaps.
void multinomial(std::span<const double> weights, double total, PlainEngine& engine,
                 std::span<std::uint32_t> ancestors) {
  thread_local std::vector<double> points;
  points.resize(ancestors.size() + 1);
  boost::random::exponential_distribution<double> gap;
  double sum = 0;
  for (double& point : points) point = sum += gap(engine);
  const double scale = total / sum;
  walk(weights, ancestors, [&](std::size_t index) { return points[index] * scale; });
}

void residual(std::span<const double> weights, PlainEngine& engine,
              std::span<std::uint32_t> ancestors) {
  thread_local std::vector<double> residues;
  residues.resize(weights.size());
  std::size_t placed = 0;
  for (std::uint32_t particle = 0; particle < weights.size(); ++particle) {
    const double due = weights[particle] * static_cast<double>(ancestors.size());
    const auto copies = static_cast<std::size_t>(due);
    for (std::size_t copy = 0; copy < copies; ++copy) ancestors[placed++] = particle;
    residues[particle] = due - static_cast<double>(copies);
  }
  multinomial(residues, static_cast<double>(ancestors.size() - placed), engine,
              ancestors.subspan(placed));
}

}  // namespace

void plain_resample(Resampler resampler, std::span<const double> weights, PlainEngine& engine,
                    std::span<std::uint32_t> ancestors) {
  boost::random::uniform_01<double> uniform;
  const double spacing = 1 / static_cast<double>(ancestors.size());
  if (resampler == Resampler::kSystematic) {
    walk(weights, ancestors, [spacing, offset = uniform(engine)](std::size_t index) {
      return (static_cast<double>(index) + offset) * spacing;
    });
  } else if (resampler == Resampler::kStratified) {
    walk(weights, ancestors, [&](std::size_t index) {
      return (static_cast<double>(index) + uniform(engine)) * spacing;
    });
  } else if (resampler == Resampler::kResidual) {
    residual(weights, engine, ancestors);
  } else {
    multinomial(weights, 1, engine, ancestors);
  }
}

PlainFilter::PlainFilter(std::size_t count, std::uint64_t seed)
    : engine_(seed),
      states_(count),
      spare_(count),
      log_weights_(count),
      weights_(count),
      ancestors_(count) {
  update(0);
}

void PlainFilter::propagate() {
  boost::random::normal_distribution<double> noise;
  for (double& state : states_) state = (0.9 * state) + noise(engine_);
}

void PlainFilter::likelihood(double observation) {
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const double error = (observation - states_[index]) / 0.5;
    log_weights_[index] = -0.5 * error * error;
  }
}

void PlainFilter::normalise() {
  const double heaviest = std::ranges::max(log_weights_);
  double sum = 0;
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    sum += weights_[index] = std::exp(log_weights_[index] - heaviest);
  }
  for (double& weight : weights_) weight /= sum;
}

void PlainFilter::gather() {
  for (std::size_t index = 0; index < spare_.size(); ++index) {
    spare_[index] = states_[ancestors_[index]];
  }
}

void PlainFilter::update(double observation) {
  propagate();
  likelihood(observation);
  normalise();
  resample();
  gather();
  states_.swap(spare_);
}

}  // namespace fogbench
