#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fogbench/domains/tabular/lazy.hpp"
#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/noise.hpp"

namespace fogbench {

class Relations;
class Tabulation;

// The actions or the observations of a model. A discrete one is an index, in one cell.
// Only a binned observation has more cells after that one: see binning.hpp.
struct Space {
  std::size_t width = 1;   // Cells in one value.
  std::int64_t count = 0;  // Distinct values; 0 if continuous.

  [[nodiscard]] bool discrete() const { return count > 0; }
  // Cells in a set of these values, at one bit each.
  [[nodiscard]] std::size_t set_width() const { return static_cast<std::size_t>(count + 31) / 32; }
};

struct RewardRange {
  double lowest = 0;
  double highest = 0;
};

// The options with which DESPOT and AdaOPS play this domain well.
struct ScenarioDefaults {
  // A bound, a rollout policy, `mode` or `trivial`. If empty, the default rollout policy.
  std::string lower = {};
  // A bound or `trivial`. If empty, the domain's first upper bound, or else `trivial`.
  std::string upper = {};
  int scenarios = 500;   // DESPOT's K.
  double lambda = 0;     // DESPOT's charge for each node of a policy.
  int particles = 100;   // AdaOPS's least particles in a belief.
  double packing = 0.1;  // AdaOPS merges beliefs that are this close.
};

// One part of a reward that has several.
struct Objective {
  std::string name;
  // Bounds on a useful policy's return. Searches scale by them, and hypervolume starts at `lowest`.
  RewardRange returns;
  double weight = 0;  // In the weighted sum: see weighting.hpp.
};

// What a domain says about itself.
struct Facts {
  double discount = 0.95;
  int horizon = 90;                    // The default cap on an episode's steps.
  std::int64_t action_count = 0;       // 0 if actions are continuous.
  std::int64_t observation_count = 0;  // 0 if observations are continuous.
  std::optional<RewardRange> rewards = std::nullopt;
  std::optional<double> exploration = std::nullopt;  // A UCB constant known to suit the domain.
  std::string rollout = "legal";  // The rollout policy that planners use by default.
  // Visits that a tree node should have before it tries actions that the rollout policy would not.
  std::int64_t patience = 64;
  bool varies_by_episode = false;  // Each episode needs its own model (a random layout).
  std::vector<std::string> action_names = {};  // May be empty.
  ScenarioDefaults scenario = {};
  // By a solver's name, options that suit this domain, as `key=value,key=value`. A user's come
  // first.
  std::map<std::string, std::string> solver_options = {};
  std::vector<Objective> reward_parts = {};  // Empty if there is one objective.
};

// A rollout policy: an index into ModelInfo::policies.
using PolicyId = std::size_t;
// Every model has this policy: uniform over the legal actions.
inline constexpr PolicyId kLegalPolicy = 0;

// A value known for each state, such as that of a fixed plan or of a relaxed problem.
struct BoundInfo {
  // Which side of a belief's optimal value its mean over that belief lies on. A guess serves only
  // as a leaf's estimate.
  enum class Side : std::uint8_t { kLower, kUpper, kGuess };
  std::string name;
  Side side = Side::kLower;
};
// An index into ModelInfo::bounds or, past its end, into the bounds of the tabular form.
using BoundId = std::size_t;

// The facts, with the shapes and the optional capabilities of a model.
struct ModelInfo : Facts {
  std::size_t state_width = 0;
  // The state's first cells are visible: the agent is told them at every step.
  std::size_t visible_width = 0;
  // What the agent has noted from its actions and observations. All zeros at the start.
  std::size_t history_width = 0;
  Space actions;
  Space observations;
  std::size_t objectives = 1;  // Columns in a reward.
  std::vector<std::string> policies = {"legal"};
  std::vector<BoundInfo> bounds;
  bool has_likelihood = false;
  bool has_exchange = false;
  bool has_transform = false;
  bool has_repair = false;
  bool has_bins = false;
};

// All that the agent knows for certain. Legal sets and rollout policies are given nothing else.
struct Known {
  ConstColumns visible;
  ConstColumns histories;
};

struct StepBatch {
  ConstColumns states;
  ConstColumns actions;
  Columns next_states;   // May be `states`.
  Columns observations;  // Leave empty to skip drawing them.
  RealColumns rewards;
  Cell* terminal = nullptr;  // 1 where the episode ends, otherwise 0.
};

struct RolloutBatch {
  ConstColumns states;
  ConstColumns histories;
  const Cell* steps_left = nullptr;  // Each lane's own limit; may be 0.
  RealColumns returns;               // Discounted from the lane's first step.
  std::uint64_t first_step = 0;      // The t of that step, so that a scenario can be taken up.
  // Keys for the policy's draws, in place of the noise's. Lanes with one key and one history take
  // one action, whatever their hidden states.
  const Cell* policy_keys = nullptr;
};

// A POMDP as solvers see it. Each call handles `count` lanes, and may be made from many threads
// at once. Domains do not implement it by hand: see rules_model.hpp.
class Model {
 public:
  virtual ~Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  [[nodiscard]] const ModelInfo& info() const { return info_; }

  // Draws from the initial belief.
  virtual void initial(Columns states, std::size_t count, const Noise& noise) const = 0;

  virtual void step(const StepBatch& batch, std::size_t count, const Noise& noise) const = 0;

  // Notes a step in the histories. `visible` is the visible part after that step.
  virtual void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                        ConstColumns observations, std::size_t count) const = 0;

  // The actions that `policy` chooses among, one bit each; never empty. Discrete actions only.
  virtual void action_sets(PolicyId policy, const Known& known, Columns sets,
                           std::size_t count) const = 0;

  // Draws one action of `policy`.
  virtual void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
                   const Noise& noise) const = 0;

  // Follows `policy` until each lane ends or runs out of steps, and returns the steps taken.
  // Step t acts with noise.child(2t) and moves with noise.child(2t + 1). This version loops over
  // act, step and remember, so it serves any model; an override gives the same result sooner.
  virtual std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                                const Noise& noise) const;

  // If has_likelihood: ln P(observation | action, next state), a density if it is continuous.
  virtual void log_likelihood(ConstColumns next_states, ConstColumns actions,
                              ConstColumns observations, float* out, std::size_t count) const = 0;

  // If has_exchange: swaps, between two equally weighted particles, parts of the state that are
  // independent under every belief. It restores the variety that resampling loses.
  virtual void exchange(Columns first, Columns second, std::size_t count,
                        const Noise& noise) const = 0;

  // If has_transform: moves each particle at random, in a way that keeps, or nearly keeps, the
  // belief of an agent with these histories. It can restore what every particle has lost.
  virtual void transform(Columns /*states*/, ConstColumns /*histories*/, std::size_t /*count*/,
                         const Noise& /*noise*/) const {}

  // If has_repair: alters states that have just been stepped, so that some may explain these
  // observations by their likelihood. It is a guess, for when no particle does.
  virtual void repair(Columns /*next_states*/, ConstColumns /*observations*/, std::size_t /*count*/,
                      const Noise& /*noise*/) const {}

  // If has_bins: names the cell of a coarse grid that holds each state, for KLD sizing.
  virtual void bins(ConstColumns states, Cell* out, std::size_t count) const = 0;

  void state_values(BoundId bound, ConstColumns states, float* out, std::size_t count) const;

  // A bound summed over a set of states, with these weights or, if they are null, with ones.
  // `qmdp`, `fib` and `blind` are tighter here than state by state: one action serves the set.
  [[nodiscard]] float set_value(BoundId bound, ConstColumns states, const float* weights,
                                std::size_t count) const;

  // The sparse tabular form, built from the rules on first use. Throws a UsageError that says why
  // if there is none.
  [[nodiscard]] virtual const Tabulation& tabulation() const;

  // If the reward is a weighted sum, the same problem with the parts of that sum. Otherwise null.
  [[nodiscard]] virtual const Model* unweighted() const { return nullptr; }

  // The state as objects and facts about them: see relations.hpp. Null if the domain gives none.
  [[nodiscard]] virtual const Relations* relations() const { return nullptr; }

  // A state as lines of text, each ending in a newline. Empty if the domain draws none.
  [[nodiscard]] virtual std::string picture(RowView /*state*/) const { return {}; }

  // An action as a person reads it.
  [[nodiscard]] std::string action_name(RowView action) const;

  // Each throws a UsageError that lists what the model has, if it has nothing of this name.
  [[nodiscard]] PolicyId policy(const std::string& name) const;
  // Beside the domain's own bounds, a tabular form offers `mdp`, `qmdp`, `fib` and `blind`. This
  // call computes them, so make it before a decision's clock starts.
  [[nodiscard]] BoundId bound(const std::string& name) const;
  [[nodiscard]] BoundInfo bound_info(BoundId bound) const;

  [[nodiscard]] Known known(ConstColumns states, ConstColumns histories) const {
    return {states.slice(0, info_.visible_width), histories};
  }

 protected:
  explicit Model(ModelInfo info) : info_(std::move(info)) {}

  // state_values for the bounds in ModelInfo::bounds.
  virtual void own_state_values(BoundId bound, ConstColumns states, float* out,
                                std::size_t count) const = 0;

  // action_sets for a policy that rules nothing out.
  void all_actions(Columns sets, std::size_t count) const;

 private:
  ModelInfo info_;
  Lazy<Tabulation> tabulation_;
};

}  // namespace fogbench
