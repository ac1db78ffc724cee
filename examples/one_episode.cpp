// fogbench as a library: a program of your own plays one episode, with no harness.

#include <cstdio>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/episode.hpp"

int main() {
  using namespace fogbench;  // NOLINT(google-build-using-namespace)

  const auto model = Domain("rocksample").model();
  auto solver_choice = Registry<SolverEntry>::configure("pomcp");
  auto belief_choice = configure_belief(solver_choice, "particles:count=4096");
  const auto solver = make_solver(solver_choice, *model, /*threads=*/1);
  const auto belief = solver->make_belief(*model, belief_choice, /*threads=*/1);

  Episode episode(*model, *solver, *belief, {.horizon = 90, .budget = Budget::parse("4096sims")});
  while (!episode.over()) {
    const Row action = episode.decide().action;
    std::printf("%s\n", model->action_name(action).c_str());
    episode.act(action);
  }
  std::printf("return %.2f\n", episode.result().discounted_return);
}
