#pragma once

// A domain with several objectives shows planners their weighted sum, so that every solver and
// belief runs on it. Solvers that weigh objectives themselves ask for Model::unweighted.

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "fogbench/domains/domain.hpp"

namespace fogbench {

inline constexpr std::size_t kMostObjectives = 8;

// Reads an option that has a number for each objective, such as `0.3/0.7`. Throws a UsageError
// that names the option and the objectives.
std::vector<double> read_by_objective(std::string_view option, std::string_view text,
                                      const std::vector<Objective>& objectives);

// The model whose reward is the weighted sum of the parts that `unweighted` gives.
std::shared_ptr<const Model> weighted(const std::shared_ptr<const Model>& unweighted,
                                      std::span<const double> weights);

// Those of a weighted model.
std::vector<double> weights_of(const Model& model);

// Gives a domain with several objectives the option `weights`, and weighs its rewards by them.
DomainEntry with_weights(DomainEntry entry);

}  // namespace fogbench
