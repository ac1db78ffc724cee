#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench {

AlphaPolicy AlphaPolicy::from(const ActionValues& values, const Tabular& table) {
  AlphaPolicy policy;
  for (int group = 0; group < table.groups(); ++group) {
    const auto [first, count] = table.group(group);
    std::vector<AlphaVector>& vectors = policy.groups.emplace_back();
    for (int action = 0; action < table.actions; ++action) {
      vectors.push_back({action, std::vector<double>(count)});
      for (int place = 0; place < count; ++place)
        vectors.back().values[place] = values.of(first + place)[action];
    }
  }
  return policy;
}

const AlphaVector* AlphaPolicy::best(int group, SparseView belief, RowView allowed) const {
  const AlphaVector* best_vector = nullptr;
  double best_value = 0;
  for (const AlphaVector& vector : groups[group]) {
    if (!allowed.empty() && ((allowed[vector.action / 32] >> (vector.action % 32)) & 1U) == 0)
      continue;
    const double value = belief.dot(vector.values.data());
    if (best_vector == nullptr || value > best_value) {
      best_vector = &vector;
      best_value = value;
    }
  }
  return best_vector;
}

double AlphaPolicy::at_start(const Tabular& table) const {
  const SparseRows parts = table.start_by_group();
  double sum = 0;
  for (int group = 0; group < table.groups(); ++group) {
    sum += parts.row(group).dot(best(group, parts.row(group))->values.data());
  }
  return sum;
}

std::size_t AlphaPolicy::size() const {
  std::size_t count = 0;
  for (const auto& vectors : groups) count += vectors.size();
  return count;
}

}  // namespace fogbench
