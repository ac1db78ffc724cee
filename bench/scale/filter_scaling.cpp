#include "fogbench/bench/scale/filter_scaling.hpp"

#include <fmt/format.h>

#include <utility>

#include "fogbench/bench/study/player.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

constexpr std::uint64_t kMostEpisodes = 100'000;

// Updates along random episodes, resampling at every step. The first only warms up.
Timing time_updates(const std::string& domain, std::uint64_t seed, int threads,
                    std::int64_t particles) {
  const std::string belief = fmt::format("particles:count={},resample_below=1", particles);
  Player player({domain, "random", belief, threads}, seed);
  Timing timing{.threads_used = threads};
  bool warm = false;
  for (std::uint64_t index = 0; index < kMostEpisodes; ++index) {
    Episode episode = player.start(index, {Budget::Kind::kSimulations, 1});
    while (timing.seconds < kLeastTimedSeconds) {
      const double before = episode.result().belief_seconds;
      episode.act(episode.decide().action);
      if (episode.over()) break;
      if (!std::exchange(warm, true)) continue;
      timing.seconds += episode.result().belief_seconds - before;
      timing.work += static_cast<double>(particles);
    }
    if (timing.seconds >= kLeastTimedSeconds) break;
  }
  if (timing.work == 0) throw UsageError(domain + " ends before its belief is ever updated");
  return timing;
}

}  // namespace

std::vector<Workload> filter_workloads(const FilterScaling& scaling, std::uint64_t seed) {
  return {{"filter", "one filter", "particles", scaling.particles, false,
           [scaling, seed](int threads, std::int64_t particles) {
             return time_updates(scaling.domain, seed, threads, particles);
           }}};
}

}  // namespace fogbench
