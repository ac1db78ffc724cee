#include "fogbench/solvers/objectives/belief_sample.hpp"

#include <cmath>
#include <numeric>

#include "fogbench/kernels/stream.hpp"

namespace fogbench::objectives {
namespace {

constexpr double kSteps = 1e6;  // Beliefs that round alike to this many steps count as one.

}  // namespace

BeliefSample::BeliefSample(const Tabular& table, std::size_t most)
    : table_(&table), most_(most), successors_(table) {}

SampledBelief BeliefSample::expand(int group, SparseView belief) {
  const double total = std::reduce(belief.values.begin(), belief.values.end());
  SampledBelief made;
  made.group = group;
  made.rows.add_row(belief);
  for (double& share : made.rows.values) share /= total;
  Stream name(group);
  for (std::size_t entry = 0; entry < belief.size(); ++entry) {
    const auto rounded = std::llround(made.rows.values[entry] * kSteps);
    if (rounded > 0) name = name.child(belief.indices[entry]).child(rounded);
  }
  made.name = name.bits();
  for (int action = 0; action < table_->actions; ++action) {
    made.first_outcome.push_back(made.outcomes.size());
    for (const Successor& next :
         successors_.of(made.belief(), table_->group(group).first, action)) {
      made.outcomes.push_back({next.group, next.observation, next.probability});
      made.rows.add_row(next.weights);
    }
  }
  made.first_outcome.push_back(made.outcomes.size());
  return made;
}

void BeliefSample::add(SampledBelief point) {
  if (beliefs_.size() >= most_ || entries_ > kMaxTableEntries) return;
  if (!seen_.insert(point.name).second) return;
  entries_ += point.rows.entries();
  beliefs_.push_back(std::move(point));
}

}  // namespace fogbench::objectives
