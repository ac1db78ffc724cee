#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/registry.hpp"

namespace fogbench {

// What the agent learns from a step that did not end the episode.
struct Evidence {
  RowView action;
  RowView observation;
  RowView visible;  // The visible part of the state after the step.
};

// The agent's distribution over states. It lives apart from any search tree.
class Belief {
 public:
  virtual ~Belief() = default;

  // Starts an episode from the initial belief, given the visible part of the true state.
  virtual void reset(RowView visible, Stream stream) = 0;

  virtual void update(const Evidence& evidence, Stream stream) = 0;

  // Draws `count` independent states. Many threads may call it at once.
  virtual void sample(Columns states, std::size_t count, const Noise& noise) const = 0;

  // Updates since the reset in which nothing explained the observation, and the belief recovered.
  [[nodiscard]] virtual std::uint64_t depletions() const = 0;
};

struct BeliefEntry {
  static constexpr std::string_view kKind = "belief";

  Description about;
  // The model outlives the belief. Throws a UsageError, with the reason, if they do not fit.
  std::function<std::unique_ptr<Belief>(const Model& model, Options& options, int threads)> make;
};

}  // namespace fogbench
