#include "fogbench/solvers/offline/sarsop/bounds.hpp"

#include <algorithm>

namespace fogbench::sarsop {
namespace {

// Only the blind vectors that are best in some state, or at the start, are worth their room.
AlphaSet useful_vectors(const AlphaPolicy& blind, int group, SparseView start) {
  const std::vector<AlphaVector>& vectors = blind.groups[group];
  std::vector<bool> useful(vectors.size());
  useful[blind.best(group, start)->action] = true;
  constexpr double kCertain = 1;
  for (int state = 0; state < std::ssize(vectors.front().values); ++state) {
    useful[blind.best(group, {{&state, 1}, {&kCertain, 1}})->action] = true;
  }
  AlphaSet set;
  for (const AlphaVector& vector : vectors) {
    if (useful[vector.action]) set.add(vector);
  }
  return set;
}

void add_reached_groups(const Tabular& table, StateRange from, int action, SparseRows& rows) {
  std::vector<SparseEntry> reached;
  StateRange last;
  for (int state = from.first; state < from.first + from.count; ++state) {
    for (const int next : table.transition(state, action).indices) {
      if (next >= last.first && next < last.first + last.count) continue;
      reached.push_back({table.group_of(next), 1});
      last = table.group(reached.back().index);
    }
  }
  rows.add_unsorted_row(reached);
}

}  // namespace

Bounds::Bounds(const Tabular& model, const ActionValues& blind, const ActionValues& informed_values)
    : table(&model), informed(&informed_values) {
  const AlphaPolicy blind_policy = AlphaPolicy::from(blind, model);
  const SparseRows starts = model.start_by_group();
  for (int group = 0; group < model.groups(); ++group) {
    lower.push_back(useful_vectors(blind_policy, group, starts.row(group)));
    last_blind.push_back(lower.back().newest());
    const StateRange states = model.group(group);
    std::vector<double> corners(states.count);
    for (int place = 0; place < states.count; ++place)
      corners[place] = informed->best(states.first + place);
    upper.emplace_back(std::move(corners));
    for (int action = 0; action < model.actions; ++action)
      add_reached_groups(model, states, action, reached_groups);
  }
}

std::size_t Bounds::vector_count() const {
  std::size_t count = 0;
  for (const AlphaSet& set : lower) count += set.vectors().size();
  return count;
}

std::size_t Bounds::bytes() const {
  std::size_t count = 0;
  for (const AlphaSet& set : lower) count += set.bytes();
  for (const Sawtooth& set : upper) count += set.bytes();
  return count;
}

}  // namespace fogbench::sarsop
