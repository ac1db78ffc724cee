#include "fogbench/bench/scale/filter_scaling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/bench/study/filter_run.hpp"
#include "fogbench/domains/domain.hpp"

namespace fogbench {
namespace {

constexpr std::int64_t kSmallFilterParticles = 256;

// Resampling at every step makes all steps alike, however few are timed.
Timing time_updates(const std::string& domain, std::uint64_t seed, int threads,
                    std::int64_t filters, std::int64_t particles) {
  Configured<BeliefEntry> belief = Registry<BeliefEntry>::configure(
      fmt::format("particles:count={},resample_below=1", particles));
  const std::shared_ptr<const Model> model = Domain(domain).model(seed);
  FilterRun run(*model, FilterSettings::from(belief.options, *model), filters, threads, seed);
  run.step();  // Wakes the threads and touches the memory.
  const std::uint64_t warm_up = run.particle_updates();
  Timing timing{.threads_used = threads};
  while (timing.seconds < kLeastTimedSeconds) timing.seconds += run.step();
  timing.work = static_cast<double>(run.particle_updates() - warm_up);
  return timing;
}

}  // namespace

std::vector<Workload> filter_workloads(const FilterScaling& scaling, std::uint64_t seed) {
  const auto one_large = [domain = scaling.domain, seed](int threads, std::int64_t size) {
    return time_updates(domain, seed, threads, 1, size);
  };
  const auto many_small = [domain = scaling.domain, seed](int threads, std::int64_t size) {
    const std::int64_t filters = std::max<std::int64_t>(1, size / kSmallFilterParticles);
    return time_updates(domain, seed, threads, filters, kSmallFilterParticles);
  };
  return {{"filter", "one large filter", "particles", scaling.particles, false, one_large},
          {"batch", "many small filters", "particles", scaling.particles, false, many_small}};
}

}  // namespace fogbench
