#include "fogbench/bench/scale/scalability_law.hpp"

#include <algorithm>
#include <cmath>

namespace fogbench {

double ScalabilityLaw::speedup(double threads) const {
  return one_thread * threads / (1 + ((contention + (coherence * threads)) * (threads - 1)));
}

std::optional<double> ScalabilityLaw::peak_threads() const {
  if (contention >= 1) return 1;
  if (coherence <= 0) return std::nullopt;
  return std::max(1.0, std::sqrt((1 - contention) / coherence));
}

std::optional<ScalabilityLaw> fit_scalability_law(std::span<const SpeedupAt> points) {
  if (points.size() < 2 || points.front().threads != 1) return std::nullopt;
  ScalabilityLaw law{.one_thread = points.front().speedup, .is_amdahl = points.size() < 4};

  // The law's denominator is linear in the two terms: y = contention * a + coherence * b. Dividing
  // by its measured value makes the errors relative. These are the sums of the normal equations.
  double aa = 0;
  double ab = 0;
  double bb = 0;
  double ay = 0;
  double by = 0;
  for (const SpeedupAt& point : points.subspan(1)) {
    const double denominator = law.one_thread * point.threads / point.speedup;
    const double a = (point.threads - 1) / denominator;
    const double b = a * point.threads;
    const double y = (denominator - 1) / denominator;
    aa += a * a;
    ab += a * b;
    bb += b * b;
    ay += a * y;
    by += b * y;
  }
  if (!law.is_amdahl) {
    const double determinant = (aa * bb) - (ab * ab);
    law.contention = ((ay * bb) - (by * ab)) / determinant;
    law.coherence = ((by * aa) - (ay * ab)) / determinant;
    if (law.contention >= 0 && law.coherence >= 0) return law;
  }
  // Otherwise the best fit has one term alone: the one that explains more.
  law.contention = std::max(0.0, ay / aa);
  law.coherence = law.is_amdahl ? 0 : std::max(0.0, by / bb);
  (law.contention * ay >= law.coherence * by ? law.coherence : law.contention) = 0;
  return law;
}

}  // namespace fogbench
