#pragma once

#include <memory>

#include "fogbench/solvers/advice/expertise.hpp"

namespace fogbench::advice {

// The expertise outlives the suggester. Throws a UsageError if the domain lacks what it needs.
std::unique_ptr<Suggester> make_suggester(const Expertise& expertise,
                                          const SuggesterSettings& settings);

}  // namespace fogbench::advice
