#include "fogbench/solvers/belief/filter_batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/kernels/memory.hpp"

namespace fogbench {

FilterBatch::FilterBatch(const Model& model, const FilterSettings& settings, std::size_t filters,
                         int threads)
    : particles_(settings.count), team_(threads) {
  require_memory(static_cast<double>(settings.bytes(model)) * static_cast<double>(filters),
                 fmt::format("{} filters of {} particles", filters, settings.count));
  filters_.reserve(filters);
  while (filters_.size() < filters) filters_.emplace_back(model, settings);
}

template <class Work>
void FilterBatch::for_each_filter(Work work) {
  if (filters_.size() < std::min<std::size_t>(4 * team_.size(), block_count(particles_))) {
    for (std::size_t index = 0; index < filters_.size(); ++index) work(index, team_);
    return;
  }
  // Small filters go in groups, so that claiming a task costs little beside doing it.
  const std::size_t group = std::max<std::size_t>(2 * kBlockSize / particles_, 1);
  team_.run((filters_.size() + group - 1) / group, [&](std::size_t task, int /*member*/) {
    Team alone(1);
    const std::size_t end = std::min((task + 1) * group, filters_.size());
    for (std::size_t index = task * group; index < end; ++index) work(index, alone);
  });
}

void FilterBatch::reset(std::span<const RowView> visible, Stream stream) {
  for_each_filter([&](std::size_t index, Team& team) {
    filters_[index].reset(visible[index], stream.child(index), team);
  });
}

void FilterBatch::update(std::span<const Evidence> evidence, Stream stream) {
  for_each_filter([&](std::size_t index, Team& team) {
    filters_[index].update(evidence[index], stream.child(index), team);
  });
}

void FilterBatch::reset(std::size_t filter, RowView visible, Stream stream) {
  filters_[filter].reset(visible, stream.child(filter), team_);
}

}  // namespace fogbench
