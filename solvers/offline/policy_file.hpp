#pragma once

#include <string>
#include <string_view>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench {

// Reads SARSOP's XML or pomdp-solve's .alpha, whichever the content is. Throws a UsageError that
// names the line of a fault, or says how the policy fails to fit the table.
AlphaPolicy read_policy(const Source& source, const Tabular& table);

// SARSOP's XML. Its vectors all have one length, so those of smaller groups end in zeros.
// The model's name is followed by its fingerprint, which read_policy checks.
std::string policy_xml(const AlphaPolicy& policy, const Tabular& table,
                       std::string_view model_name);

// pomdp-solve's .alpha. It knows no groups, so outside its own a vector holds a value too low to
// be chosen. Throws a UsageError if that makes the file too large to read back.
std::string policy_alpha(const AlphaPolicy& policy, const Tabular& table);

}  // namespace fogbench
