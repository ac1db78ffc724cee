#pragma once

#include "domains/tabular/samples.hpp"
#include "fogbench/solvers/offline/policy_store.hpp"
#include "solvers/agent.hpp"

namespace fogbench::advice {

inline const std::string kRocks = "rocksample:variant=rs-ak10";

// The means of `episodes` episodes: each measure, and the return as "return".
inline Measures means(const std::string& domain, const std::string& options, int episodes,
                      int horizon = 50, std::string_view budget = "1sims") {
  share_policies_with_children();
  fogbench::Agent agent(domain, "advised:" + options);
  Measures sums;
  for (int index = 0; index < episodes; ++index) {
    const EpisodeResult result = agent.start(budget, index, horizon).play();
    sums["return"] += result.discounted_return / episodes;
    for (const auto& [name, figure] : result.measures) sums[name] += figure / episodes;
  }
  return sums;
}

}  // namespace fogbench::advice
