#pragma once

// The tabular form of a built-in domain, found by walking every outcome of its own rules.

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/tabular/state_rows.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

inline constexpr std::size_t kMaxWalkedStates = std::size_t{1} << 18;
// Sequences of draws: in one call of the rules, and in all.
inline constexpr std::size_t kMaxWalkedOutcomes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxWalkedSteps = std::size_t{1} << 26;

struct Enumeration {
  Tabular table;
  StateRows rows;
};

// The states that can be reached, by any action, legal or not. Steps that end the episode lead to
// one further state, which comes last and is a group of its own. The table has no emissions.
// Both throw a UsageError that gives the reason if the domain is not finite, or is past a limit.
Enumeration enumerate_dynamics(const Model& model);

SparseRows enumerate_emissions(const Model& model, const Enumeration& dynamics);

}  // namespace fogbench
