#pragma once

// Fixed random play, from which a learner finds out what a Model does not say about itself.

#include <cstddef>
#include <vector>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/learnt/weights_file.hpp"

namespace fogbench::learnt {

// Cells met in such play, a list for each column. The first `initial` entries are of its first
// step.
struct CellSample {
  std::vector<Row> columns;
  std::size_t initial = 0;
};
CellSample sample_states(const Model& model);
// The visible part of the state, and then the observation.
CellSample sample_senses(const Model& model);

// A few numbers that tell one model from another: its sizes and discount, and the rewards and
// likelihoods of some episodes. Unlike a hash, they survive the rounding in which builds differ.
std::vector<float> behaviour_of(const Model& model);

// Refuses a file whose "behaviour" is not `ours`. With transfer=yes only the sizes must agree.
void require_behaviour(const WeightsFile& file, const std::vector<float>& ours,
                       const Options& options);

// Throws a UsageError if the domain draws a layout for each episode.
std::shared_ptr<const Model> only_model(Domain& domain, std::string_view method);

}  // namespace fogbench::learnt
