#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fogbench/solvers/belief/filter_batch.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {

// Filters that each follow a simulated episode of their own, played by the domain's rollout policy.
// A filter whose episode ends starts another. Only the belief updates are timed.
class FilterRun {
 public:
  // The model outlives the run.
  FilterRun(const Model& model, const FilterSettings& settings, std::size_t filters, int threads,
            std::uint64_t seed);

  // Steps every world and updates every filter once. Returns the seconds that the updates took.
  double step();

  // Over all steps so far.
  [[nodiscard]] std::uint64_t particle_updates() const { return particle_updates_; }
  [[nodiscard]] std::uint64_t depletions() const;

  // Of every particle's state and weight. It does not depend on the number of threads.
  [[nodiscard]] std::uint64_t checksum() const;

  [[nodiscard]] std::span<const ParticleFilter> filters() const { return batch_.filters(); }
  [[nodiscard]] std::span<const World> worlds() const { return worlds_; }

 private:
  void advance_world(std::size_t index);

  const Model* model_;
  PolicyId policy_;
  std::uint64_t seed_;
  FilterBatch batch_;
  std::vector<World> worlds_;
  std::vector<Evidence> evidence_;
  Row action_;
  std::uint64_t steps_ = 0;
  std::uint64_t episodes_ = 0;
  std::uint64_t particle_updates_ = 0;
  std::uint64_t past_depletions_ = 0;  // In episodes that have ended.
};

}  // namespace fogbench
