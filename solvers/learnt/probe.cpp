#include "fogbench/solvers/learnt/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/crowd.hpp"

namespace fogbench::learnt {
namespace {

// behaviour_of starts with the sizes of the state, its visible part, the observation and the
// actions.
constexpr std::size_t kSizes = 4;

// Calls visit(crowd) after each step of episodes that start again when they end. Every other lane
// tends to repeat its last action, which takes it to corners that a random walk would not reach.
template <class Visit>
void wander(const Model& model, std::size_t lanes, int steps, Visit visit) {
  Crowd crowd(model, lanes);
  Buffer legal(model.info().actions.set_width(), lanes);
  for (int step = 0; step < steps; ++step) {
    const Stream stream = Stream(1).child(step);
    const Buffer last = crowd.actions;
    crowd.act(kLegalPolicy, 0, lanes, stream);
    model.action_sets(kLegalPolicy, crowd.known(), legal.view(), lanes);
    for (std::size_t lane = 1; lane < lanes && step > 0; lane += 2) {
      const Cell action = last.view().at(0, lane);
      if (has_action(legal.view(), lane, action) && stream.child(3).child(lane).unit() < 0.95) {
        crowd.actions.view().at(0, lane) = action;
      }
    }
    crowd.step(0, lanes, stream);
    crowd.restart_ended(stream);
    visit(crowd);
  }
}

// The first `width` cells of the state and, if asked, the observation.
CellSample sample(const Model& model, std::size_t width, bool observed) {
  constexpr std::size_t kLanes = 1024;
  constexpr int kSteps = 128;
  CellSample cells{std::vector<Row>(width + (observed ? model.info().observations.width : 0)),
                   kLanes};
  wander(model, kLanes, kSteps, [&](const Crowd& crowd) {
    for (std::size_t index = 0; index < cells.columns.size(); ++index) {
      const Cell* const column = index < width ? crowd.states.view().column(index)
                                               : crowd.observations.view().column(index - width);
      cells.columns[index].insert(cells.columns[index].end(), column, column + kLanes);
    }
  });
  return cells;
}

}  // namespace

CellSample sample_states(const Model& model) {
  return sample(model, model.info().state_width, false);
}

CellSample sample_senses(const Model& model) {
  const ModelInfo& info = model.info();
  CellSample cells = sample(model, info.visible_width, true);
  // Random play may miss an observation, which must not then be taken for another.
  Row& seen = cells.columns[info.visible_width];
  for (Cell observation = 0; observation < std::min<std::int64_t>(info.observations.count, 1 << 16);
       ++observation) {
    seen.push_back(observation);
  }
  return cells;
}

std::vector<float> behaviour_of(const Model& model) {
  constexpr std::size_t kLanes = 64;
  constexpr int kSteps = 64;
  const ModelInfo& info = model.info();
  std::vector<float> numbers = {
      static_cast<float>(info.state_width), static_cast<float>(info.visible_width),
      static_cast<float>(info.observations.width), static_cast<float>(info.actions.count),
      static_cast<float>(info.discount)};
  const std::size_t first = numbers.size();
  numbers.resize(first + kLanes);
  wander(model, kLanes, kSteps, [&](const Crowd& crowd) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      // A density is capped, or its rounding would outweigh the rest.
      const float chance = std::exp(std::min(crowd.likelihoods[lane], 0.0F));
      numbers[first + lane] +=
          crowd.rewards.view().at(0, lane) + (crowd.ended[lane] != 0 ? 0 : chance);
    }
  });
  return numbers;
}

void require_behaviour(const WeightsFile& file, const std::vector<float>& ours,
                       const Options& options) {
  const std::vector<float>& theirs = file.array("behaviour", ours.size());
  if (!std::equal(ours.begin(), ours.begin() + kSizes, theirs.begin())) {
    file.refuse("was trained on another domain: the states or the actions differ in size");
  }
  const int differing = std::transform_reduce(
      ours.begin(), ours.end(), theirs.begin(), 0, std::plus(), [](float one, float other) {
        return std::abs(one - other) <= 0.01 + (1e-5 * std::abs(one)) ? 0 : 1;
      });
  // Rounding may tip a rare draw, and send that one episode another way.
  const bool same = ours[kSizes] == theirs[kSizes] && differing <= std::ssize(ours) / 16;
  if (!same && options.get<std::string>("transfer") != "yes") {
    file.refuse(
        "was trained on a domain of this size with another layout, rules or discount; give the "
        "same domain options, or transfer=yes to use it all the same");
  }
}

std::shared_ptr<const Model> only_model(Domain& domain, std::string_view method) {
  std::shared_ptr<const Model> model = domain.model();
  if (model->info().varies_by_episode) {
    throw UsageError(fmt::format(
        "{} learns one layout, and this domain draws another for each episode; fix one with the "
        "domain's option layout_seed",
        method));
  }
  return model;
}

}  // namespace fogbench::learnt
