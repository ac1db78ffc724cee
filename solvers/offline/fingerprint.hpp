#pragma once

#include <string>
#include <string_view>

#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// A few numbers that tell one model from another of its size, as text for a policy file. Each is a
// sum over one part of the table with random signs. Unlike a hash it survives the rounding in which
// builds differ. The start belief is left out, as alpha vectors hold for any.
std::string fingerprint(const Tabular& table);

// If `text` holds the fingerprint of another model, what differs: "discount", "rewards",
// "transitions" or "observations". Otherwise empty.
std::string_view fingerprint_mismatch(std::string_view text, const Tabular& table);

}  // namespace fogbench
