#include <gtest/gtest.h>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/advice/trust_belief.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench::advice {
namespace {

TEST(AdviceConcurrency, ParticlesHearAlikeOnAnyThreads) {
  const auto model = Domain("rocksample").model();
  const auto guide = bound_guide(*model, "mdp");
  const Likelihood likelihood(*guide, model->info().actions.count,
                              {.numbers = {0, 2}, .prior = {0.5, 0.5}});
  const World world(*model, Stream(1));
  const auto chances = [&](int threads) {
    Options options = Registry<BeliefEntry>::configure("particles:count=9000").options;
    const auto belief = particle_trust(*model, likelihood, options, threads);
    belief->reset(world.visible(), Stream(2));
    for (Cell suggestion = 0; suggestion < 3; ++suggestion) {
      belief->hear(suggestion, Stream(3).child(suggestion));
    }
    return belief->type_chances();
  };
  EXPECT_EQ(chances(3), chances(1));
}

}  // namespace
}  // namespace fogbench::advice
