#pragma once

// A study plays each cell in processes of its own. This lets them find each policy once.

#include <cstdint>
#include <functional>

#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench {

// From this call on, policies are kept in a nameless file in memory, which this process shares with
// those that it forks, and which goes with the last of them. Further calls do nothing.
void share_policies_with_children();

// The policy that was stored under `key`, or else the one that `find` gives, which is stored if
// there is room. The key must cover all that `find` depends on.
AlphaPolicy stored_policy(std::uint64_t key, const std::function<AlphaPolicy()>& find);

}  // namespace fogbench
