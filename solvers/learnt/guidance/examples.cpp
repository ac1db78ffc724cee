#include "fogbench/solvers/learnt/guidance/examples.hpp"

#include <cmath>

#include "fogbench/solvers/crowd.hpp"

namespace fogbench::learnt {

// An episode cut off by its cap ends on its last estimate.
void Harvest::add(std::vector<Example>& steps, const EpisodeResult& result, double discount) {
  std::size_t step = steps.size();
  float onward = result.reached_terminal ? 0 : steps[--step].value;
  while (step-- > 0) {
    Example& example = steps[step];
    const float followed = example.reward + (static_cast<float>(discount) * onward);
    onward = example.value = std::lerp(example.value, followed, example.lambda);
  }
  std::ranges::move(std::exchange(steps, {}), std::back_inserter(examples));
  total_return += result.discounted_return;
  ++episodes;
}

ExampleMaker::ExampleMaker(const Model& model, const Brain& brain)
    : model_(&model),
      count_(brain.particles),
      read_(brain.reader(model)),
      particles_(model.info().state_width, count_),
      legal_(model.info().actions.set_width()) {}

Example ExampleMaker::operator()(const Belief& belief, const World& world, Stream stream) {
  Example example;
  Graphs grown;
  belief.sample(particles_.view(), count_, {stream});
  read_(particles_.view(), repeated(world.history()), grown);
  example.belief = grown;  // A copy has no room to spare.
  model_->action_sets(kLegalPolicy, {repeated(world.visible()), repeated(world.history())},
                      single(legal_), 1);
  example.policy.resize(model_->info().actions.count);
  for (std::size_t action = 0; action < example.policy.size(); ++action) {
    example.policy[action] = has_action(repeated(legal_), 0, action) ? 0 : -1;
  }
  return example;
}

}  // namespace fogbench::learnt
