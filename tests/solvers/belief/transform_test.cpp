#include <gtest/gtest.h>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/belief/particle_filter.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {
namespace {

// Plays the domain's own policy to the end. Returns the depletions, and adds to `steps`.
std::uint64_t track_episode(const Model& model, std::size_t particles, Stream stream, int& steps) {
  Team team(1);
  World world(model, stream.child(0));
  ParticleFilter filter(model, {.count = particles});
  filter.reset(world.visible(), stream.child(1), team);
  Row action(1);
  while (world.steps() < model.info().horizon) {
    const Stream now = stream.child(2 + world.steps());
    model.act(model.policy(model.info().rollout),
              {repeated(world.visible()), repeated(world.history())}, single(action), 1,
              {now.child(0)});
    world.step(action);
    if (world.ended()) break;
    filter.update(world.evidence(), now.child(1), team);
    ++steps;
    float log_likelihood = 0;
    model.log_likelihood(filter.even_particles(now.child(2), team), repeated(action),
                         repeated(world.evidence().observation), &log_likelihood, 1);
    EXPECT_EQ(log_likelihood, 0) << "the belief contradicts step " << world.steps();
  }
  return filter.depletions();
}

// Without a transform, so few particles soon hold one fleet, or one pattern of food.
TEST(Transform, KeepsASmallFilterAliveThroughWholeEpisodes) {
  for (const char* domain : {"battleship", "pocman"}) {
    const auto model = Domain(domain).model();
    int steps = 0;
    std::uint64_t depletions = 0;
    for (int episode = 0; episode < 6; ++episode) {
      depletions += track_episode(*model, 1024, Stream(episode), steps);
    }
    EXPECT_GT(steps, 100) << domain;
    EXPECT_LT(depletions, 0.03 * steps) << domain;
  }
}

}  // namespace
}  // namespace fogbench
