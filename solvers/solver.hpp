#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/registry.hpp"
#include "fogbench/solvers/belief/belief.hpp"
#include "fogbench/solvers/budget.hpp"

namespace fogbench {

// All that a solver may use to choose an action.
struct Situation {
  const Belief& belief;
  RowView visible;
  RowView history;
  int steps_left = 0;        // Until the episode's cap; at least 1.
  RowView observation = {};  // The last one. Empty at an episode's first decision.
};

// Numbers that are reported beside the return, by name.
using Measures = std::map<std::string, double>;

enum class StopReason : std::uint8_t {
  kDeadline,
  kSimulations,
  kSteps,
  kConverged,
  kMemory,
  kNoSearch
};
std::string_view to_string(StopReason reason);

// The work of one decision, or of several added up.
struct Effort {
  std::uint64_t simulations = 0;
  std::uint64_t model_steps = 0;
  std::uint64_t nodes = 0;
  std::uint64_t tree_bytes = 0;
  std::uint64_t full_arenas = 0;   // Decisions whose tree stopped growing for want of memory.
  std::uint64_t failed_swaps = 0;  // Compare-and-swaps or lock attempts lost to another thread.
  std::uint64_t merges = 0;        // Private deltas added to shared nodes.
  std::uint64_t wasted_nodes = 0;  // Built, but published first by another thread.

  // Calls visit(name, pointer to member) for each counter.
  template <class Visit>
  static void for_each_counter(Visit visit) {
    visit("simulations", &Effort::simulations);
    visit("model_steps", &Effort::model_steps);
    visit("nodes", &Effort::nodes);
    visit("tree_bytes", &Effort::tree_bytes);
    visit("full_arenas", &Effort::full_arenas);
    visit("failed_swaps", &Effort::failed_swaps);
    visit("merges", &Effort::merges);
    visit("wasted_nodes", &Effort::wasted_nodes);
  }

  Effort& operator+=(const Effort& other) {
    for_each_counter([&](std::string_view, auto counter) { this->*counter += other.*counter; });
    return *this;
  }
};

struct ActionValue {
  Cell action = 0;
  std::uint64_t visits = 0;
  double value = 0;
};

struct Decision {
  Row action;  // Always legal.
  StopReason stop_reason = StopReason::kNoSearch;
  Effort effort = {};
  int threads_used = 1;
  std::vector<ActionValue> root = {};  // The root actions that were tried, if there is a root.
  Measures measures = {};              // An episode adds them up.
};

struct Consultation;

// Chooses actions in one model. It may serve many episodes, one at a time.
class Solver {
 public:
  virtual ~Solver() = default;

  // One-off work that is timed apart from the budget, such as touching memory. It is called
  // before every decision, and may not look at the situation.
  virtual void prepare(const Budget& /*budget*/) {}

  virtual Decision decide(const Situation& situation, const Budget& budget, Stream stream) = 0;

  // Whether the same stream always gives the same decision under this budget.
  [[nodiscard]] virtual bool repeatable(const Budget& budget) const = 0;

  // Builds the belief of its episodes, for a solver that keeps more in it than the state.
  virtual std::unique_ptr<Belief> make_belief(const Model& model, Configured<BeliefEntry>& choice,
                                              int threads) {
    return choice.entry->make(model, choice.options, threads);
  }

  // For a solver that takes advice: see consultation.hpp.
  [[nodiscard]] virtual const Consultation* consultation() const { return nullptr; }
};

// What a solver asks of a model.
struct Needs {
  bool discrete_actions = false;
  bool discrete_observations = false;
  bool one_objective = false;
  bool several_objectives = false;  // Model::unweighted has them.
  bool likelihood = false;
  bool relations = false;
  bool learnt_file = false;  // For `adjust` to set, when the options name none.
  // A tabular form, and whether it must list the observations too.
  enum class Table : std::uint8_t { kNone, kDynamics, kComplete };
  Table table = Table::kNone;
};

struct Solution;
struct SolveSetup;

struct SolverEntry {
  static constexpr std::string_view kKind = "solver";

  Description about;
  Needs needs = {};
  std::string belief = "particles";  // The belief it gets unless the user names one.
  bool reads_belief = true;          // If not, the belief's depletions are not reported.
  // The model outlives the solver. Throws a UsageError if the options do not suit it.
  std::function<std::unique_ptr<Solver>(const Model& model, Options& options, int threads)> make;
  // Offline solvers only: see offline/policy_solver.hpp.
  using Solve = std::function<Solution(const Model& model, Options& options, const SolveSetup&)>;
  Solve solve = nullptr;
  // If `needs` and `belief` depend on the options, this changes them from those of the defaults.
  std::function<void(SolverEntry& entry, const Options& options)> adjust = nullptr;

  // A copy with that change made.
  [[nodiscard]] SolverEntry with(const Options& options) const;

  // Why the solver cannot run on this model, if it cannot.
  [[nodiscard]] std::optional<std::string> misfit(const Model& model) const;
  // Throws that reason as a UsageError.
  void require_fit(const Model& model) const;
};

// The belief that `text` names or, if it is empty, the solver's own.
Configured<BeliefEntry> configure_belief(const Configured<SolverEntry>& solver,
                                         std::string_view text = {});

// Checks the solver's needs, then makes it with the options that the domain suggests. Throws a
// UsageError with the reason for a mismatch.
std::unique_ptr<Solver> make_solver(Configured<SolverEntry>& solver, const Model& model,
                                    int threads);

}  // namespace fogbench
