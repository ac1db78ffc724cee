// Every network, defined once for playing and for training. They are in headers so that LibTorch's
// own, which are slow to read, are read once.

#include "actor_critic.hpp"
#include "appraisers.hpp"

namespace fogbench::learnt {
namespace {

std::unique_ptr<Appraiser> make_appraiser(const Appraiser::Shape& shape, std::uint64_t seed) {
  if (shape.node_features > 0) return std::make_unique<GraphNetwork>(shape, seed);
  return std::make_unique<Perceptron>(shape, seed);
}

std::unique_ptr<ActorCritic> make_actor_critic(const ActorCritic::Shape& shape,
                                               std::uint64_t seed) {
  return std::make_unique<TorchActorCritic>(shape, seed);
}

}  // namespace

extern "C" const Networks fogbench_networks_1 = {make_appraiser, make_actor_critic};

}  // namespace fogbench::learnt
