#include "fogbench/solvers/learnt/ppo/agent.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/kernels/lane_math.hpp"

namespace fogbench::learnt {
namespace {

ActorCritic::Shape shape_of(const Model& model, const Summary& senses, std::size_t width,
                            std::size_t critics, bool recurrent) {
  const auto actions = static_cast<std::size_t>(model.info().actions.count);
  return {senses.size() + actions, width, actions, critics, recurrent};
}

}  // namespace

Agent Agent::untrained(const Model& model, const Options& options, std::uint64_t seed) {
  Agent agent{Summary(sample_senses(model)), behaviour_of(model)};
  const auto& kind = options.get<std::string>("agent");
  agent.shape = shape_of(model, agent.senses, options.get<std::int64_t>("width"),
                         kind == "discrepancy" ? 2 : 1, kind != "memoryless");
  agent.network = networks().actor_critic(agent.shape, seed);
  return agent;
}

Agent Agent::load(const WeightsFile& file, const Model& model, const Options& options) {
  const std::vector<float> behaviour = behaviour_of(model);
  require_behaviour(file, behaviour, options);
  const std::size_t width = file.size("width", 1, kWidest);
  Agent agent{
      Summary::from(file, model.info().visible_width + model.info().observations.width, width),
      behaviour};
  agent.shape = shape_of(model, agent.senses, width, file.size("critics", 1, 2),
                         file.size("recurrent", 0, 1) == 1);
  agent.return_scale = file.array("return_scale", 1).front();
  agent.curves = Curves(file);
  agent.network = networks().actor_critic(agent.shape, 0);
  agent.network->set_weights(file.array("weights", agent.network->weights().size()));
  return agent;
}

std::string Agent::bytes() const {
  Arrays arrays = {{"behaviour", behaviour},
                   {"summary", senses.numbers()},
                   {"width", {static_cast<float>(shape.width)}},
                   {"critics", {static_cast<float>(shape.critics)}},
                   {"recurrent", {shape.recurrent ? 1.0F : 0.0F}},
                   {"return_scale", {return_scale}},
                   {"weights", network->weights()}};
  curves.save(arrays);
  return weights_bytes(kPpo, arrays);
}

void Agent::perceive(ConstColumns seen, std::optional<Cell> last_action,
                     std::vector<float>& inputs) const {
  senses.append(seen, 1, inputs);
  inputs.resize(inputs.size() + shape.actions);
  if (last_action) std::span(inputs).last(shape.actions)[*last_action] = 1;
}

Drawn draw_action(std::span<float> logits, double unit) {
  const float highest = std::ranges::max(logits);
  for_each_pack<Vector>(logits.size(), [&](std::size_t first, std::size_t count) {
    const Real<Vector> drop = load<Vector>(&logits[first], count) - highest;
    store(select(drop > -40.0F, exp_in_range(max(drop, -40.0F)), 0.0F), &logits[first], count);
  });
  const double sum = std::accumulate(logits.begin(), logits.end(), 0.0);
  double passed = 0;
  Cell action = 0;
  while ((passed += logits[action]) <= unit * sum && action + 1 < logits.size()) ++action;
  return {action, static_cast<float>(std::log(logits[action] / sum))};
}

}  // namespace fogbench::learnt
