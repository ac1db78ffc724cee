#include "fogbench/solvers/markov/memory_learner.hpp"

#include <boost/random/normal_distribution.hpp>

namespace fogbench::markov {
namespace {

Numbers random_logits(std::size_t count, Stream stream) {
  StreamEngine engine(stream);
  boost::random::normal_distribution<double> normal(0, 0.5);
  Numbers logits(count);
  for (double& logit : logits) logit = normal(engine);
  return logits;
}

}  // namespace

MemoryLearner::MemoryLearner(const EmissionForm& form, const MemorySettings& settings,
                             Stream stream)
    : controller_(Controller::uniform(form, settings.memory)),
      discrepancy_(form, settings.memory, settings.lambdas),
      updates_(random_logits(controller_.chances.size(), stream), settings.memory, settings.step),
      descent_(controller_.chances.size()) {}

double MemoryLearner::measure(const Numbers& policy) {
  controller_.compose(policy, updates_.chances());
  return discrepancy_.measure(controller_).q_uniform;
}

double MemoryLearner::iterate(const Numbers& policy) {
  const double size = measure(policy);
  const Numbers& gradient = discrepancy_.memory_gradient();
  for (std::size_t pair = 0, at = 0; pair < policy.size(); ++pair) {
    for (; at < (pair + 1) * controller_.memory; ++at) descent_[at] = -policy[pair] * gradient[at];
  }
  updates_.climb(descent_);
  return size;
}

}  // namespace fogbench::markov
