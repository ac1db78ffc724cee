#pragma once

// What a player who saw the state would think of each action. This is a function of any state and
// tells nothing of the true one, so both sides use it: the suggester to speak, and the agent to
// work out which states would make it say so.

#include <memory>
#include <string>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/tabular/action_values.hpp"

namespace fogbench::advice {

// Many threads may use one at once.
class Guide {
 public:
  // The most lanes in a call. Their values for all the actions then stay in the cache.
  static constexpr std::size_t kMostLanes = 256;

  virtual ~Guide() = default;

  // Q(s, a), with a column for each action.
  virtual void action_values(ConstColumns states, RealColumns out, std::size_t count) const = 0;
  // π(s).
  virtual void best_actions(ConstColumns states, Cell* out, std::size_t count) const = 0;
};

// Looks both up by the state's place in the tabular form. The model outlives the guide.
std::unique_ptr<Guide> table_guide(const Model& model, const ActionValues& values,
                                   std::vector<Cell> best_actions);

// Needs no policy: Q is the reward and then a bound's value of the next state, and π is greedy on
// it. `mdp` makes that the optimal play of the fully observed problem.
std::unique_ptr<Guide> bound_guide(const Model& model, const std::string& bound);

// `mdp` if the domain or its tabular form has it, or else the domain's first upper bound.
// Throws a UsageError if there is none.
std::string usual_bound(const Model& model);

// This thread's room for the action values of Guide::kMostLanes lanes.
RealColumns value_scratch(std::size_t actions);

}  // namespace fogbench::advice
