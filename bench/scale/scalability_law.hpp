#pragma once

#include <optional>
#include <span>

namespace fogbench {

// Gunther's universal scalability law, in which p threads give a speedup of
//   one_thread * p / (1 + contention * (p - 1) + coherence * p * (p - 1)).
// Without the last term it is Amdahl's law.
struct ScalabilityLaw {
  double one_thread = 1;  // Below 1 if another scheme is faster on one thread.
  double contention = 0;
  double coherence = 0;
  bool is_amdahl = false;  // There were too few points to tell the two terms apart.

  [[nodiscard]] double speedup(double threads) const;
  // The thread count beyond which more threads are slower, if there is one.
  [[nodiscard]] std::optional<double> peak_threads() const;
};

struct SpeedupAt {
  int threads = 1;
  double speedup = 1;
};

// The law through the first point, which is for one thread, with the least relative error at the
// others and no negative term. Nothing if there are no others.
std::optional<ScalabilityLaw> fit_scalability_law(std::span<const SpeedupAt> points);

}  // namespace fogbench
