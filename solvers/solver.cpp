#include "fogbench/solvers/solver.hpp"

#include <fmt/format.h>

#include <tuple>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/domain_options.hpp"

namespace fogbench {

std::string_view to_string(StopReason reason) {
  switch (reason) {
    case StopReason::kDeadline:
      return "deadline";
    case StopReason::kSimulations:
      return "simulations";
    case StopReason::kSteps:
      return "steps";
    case StopReason::kConverged:
      return "converged";
    case StopReason::kMemory:
      return "memory";
    case StopReason::kNoSearch:
      break;
  }
  return "no_search";
}

std::optional<std::string> SolverEntry::misfit(const Model& model) const {
  const ModelInfo& info = model.info();
  if (needs.discrete_actions && !info.actions.discrete()) {
    return "it needs discrete actions, and the domain's are continuous; "
           "bin them with the domain's option action_bins";
  }
  if (needs.discrete_observations && !info.observations.discrete()) {
    return "it needs discrete observations, and the domain's are continuous; "
           "bin them with the domain's option observation_bin";
  }
  if (needs.likelihood && !info.has_likelihood) {
    return "it needs the likelihood of an observation, and the domain gives none";
  }
  if (needs.relations && model.relations() == nullptr) {
    return "it needs relational facts, and the domain gives none";
  }
  if (needs.one_objective && info.objectives != 1) {
    return fmt::format("it needs one objective, and the domain has {}", info.objectives);
  }
  if (needs.several_objectives && model.unweighted() == nullptr) {
    return "it needs several objectives, and the domain has one";
  }
  if (needs.learnt_file) {
    return fmt::format("it plays what 'fogbench learn {0}' saves; name that as {0}:file=FILE",
                       about.name);
  }
  try {
    if (needs.table == Needs::Table::kDynamics) std::ignore = model.tabulation();
    if (needs.table == Needs::Table::kComplete) std::ignore = model.tabulation().table();
  } catch (const UsageError& error) {
    return error.what();
  }
  return std::nullopt;
}

void SolverEntry::require_fit(const Model& model) const {
  if (const auto reason = misfit(model)) {
    throw UsageError(fmt::format("{} cannot run on this domain: {}", about.name, *reason));
  }
}

SolverEntry SolverEntry::with(const Options& options) const {
  SolverEntry entry = *this;
  if (adjust) adjust(entry, options);
  return entry;
}

Configured<BeliefEntry> configure_belief(const Configured<SolverEntry>& solver,
                                         std::string_view text) {
  if (!text.empty()) return Registry<BeliefEntry>::configure(text);
  return Registry<BeliefEntry>::configure(solver.entry->with(solver.options).belief);
}

std::unique_ptr<Solver> make_solver(Configured<SolverEntry>& solver, const Model& model,
                                    int threads) {
  solver.entry->with(solver.options).require_fit(model);
  prefer_domain_options(solver, model);
  return solver.entry->make(model, solver.options, threads);
}

}  // namespace fogbench
