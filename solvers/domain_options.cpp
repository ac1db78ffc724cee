#include "fogbench/solvers/domain_options.hpp"

namespace fogbench {

void prefer_domain_options(Configured<SolverEntry>& solver, const Model& model) {
  const Description& about = solver.entry->about;
  const auto& suggested = model.info().solver_options;
  if (const auto own = suggested.find(about.name); own != suggested.end()) {
    solver.options.prefer(Options("the domain's " + about.name, about.options, own->second));
  }
}

}  // namespace fogbench
