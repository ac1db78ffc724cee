#pragma once

// Beliefs from which SARSOP should search, beside the start: see sarsop::Settings::further_roots.
// A plain search keeps only what the start's best plan needs, but advice leads an agent elsewhere.

#include "fogbench/domains/tabular/action_values.hpp"

namespace fogbench::advice {

// Certainty of each state, which is where a suggester's opinions come from.
void add_certainties(const Tabular& table, SparseRows& roots);

// A sample of the beliefs that a noisy suggestion at every step leads to.
void add_advised_beliefs(const Tabular& table, const ActionValues& qmdp, SparseRows& roots);

// For a model whose states run through `types` types in turn: the start, given each type.
void add_known_types(const Tabular& table, int types, SparseRows& roots);

}  // namespace fogbench::advice
