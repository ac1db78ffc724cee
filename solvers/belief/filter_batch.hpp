#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "fogbench/solvers/belief/particle_filter.hpp"

namespace fogbench {

// Independent particle filters that are updated together, without locks. Many filters are dealt out
// to the threads whole; a few take turns, each on all threads. Either way filter i draws from
// stream.child(i), so the result is the same.
class FilterBatch {
 public:
  // Throws a UsageError if the filters would not fit in memory.
  FilterBatch(const Model& model, const FilterSettings& settings, std::size_t filters, int threads);

  // Each takes one entry for each filter.
  void reset(std::span<const RowView> visible, Stream stream);
  void update(std::span<const Evidence> evidence, Stream stream);
  // One filter alone, as when its episode has ended and another begins.
  void reset(std::size_t filter, RowView visible, Stream stream);

  [[nodiscard]] std::span<const ParticleFilter> filters() const { return filters_; }

 private:
  template <class Work>
  void for_each_filter(Work work);

  std::vector<ParticleFilter> filters_;
  std::size_t particles_;
  Team team_;
};

}  // namespace fogbench
