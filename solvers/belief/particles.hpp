#pragma once

#include "fogbench/solvers/belief/particle_filter.hpp"

namespace fogbench {

// A particle filter as a planner's belief.
class ParticleBelief final : public Belief {
 public:
  ParticleBelief(const Model& model, const FilterSettings& settings, int threads);

  void reset(RowView visible, Stream stream) override;
  void update(const Evidence& evidence, Stream stream) override;
  void weigh(const ParticleFilter::LogWeigher& weigher, Stream stream);

  // Fills in as many of a state's first cells as `states` has columns.
  void sample(Columns states, std::size_t count, const Noise& noise) const override;
  [[nodiscard]] std::uint64_t depletions() const override { return filter_.depletions(); }
  [[nodiscard]] const ParticleFilter& filter() const { return filter_; }

 private:
  ParticleFilter filter_;
  Team team_;
  ConstColumns even_;  // Made after each update, so that a planner draws a state in constant time.
};

}  // namespace fogbench
