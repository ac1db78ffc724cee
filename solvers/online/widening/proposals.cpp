#include "fogbench/solvers/online/widening/proposals.hpp"

#include <algorithm>

namespace fogbench {
namespace {

constexpr std::size_t kMostStates = 4;
// Offsets lie far apart, so that a draw is not also a neighbouring node's.
constexpr Cell kSpacing = 0x9e3779b9;

ConstColumns in_every_lane(ConstColumns columns) {
  columns.shared = true;
  return columns;
}

}  // namespace

Proposals::Proposals(const Model& model, std::size_t draws)
    : model_(&model),
      draws_(draws),
      actions_(model.info().actions.width, draws),
      states_(model.info().state_width, draws),
      keys_(draws),
      ended_(draws),
      rewards_(draws),
      totals_(draws) {}

Cell Proposals::best_offset(Stream stream, Cell key, ConstColumns states, std::size_t count,
                            ConstColumns history, std::uint64_t& model_steps) {
  for (Cell draw = 0; draw < draws_; ++draw) keys_[draw] = key + (draw * kSpacing);
  model_->act(kLegalPolicy, model_->known(in_every_lane(states), in_every_lane(history)),
              actions_.view(), draws_, {.stream = stream, .keys = keys_.data()});
  std::ranges::fill(totals_, 0.0F);
  const std::size_t tried = std::min(count, kMostStates);
  for (std::size_t index = 0; index < tried; ++index) {
    model_->step({in_every_lane(states.from(index * count / tried)),
                  actions_.view(),
                  states_.view(),
                  {},
                  {rewards_.data(), 0, 1},
                  ended_.data()},
                 draws_, {stream.child(key).child(index)});
    std::ranges::transform(totals_, rewards_, totals_.begin(), std::plus());
  }
  model_steps += tried * draws_;
  return static_cast<Cell>(std::ranges::max_element(totals_) - totals_.begin()) * kSpacing;
}

}  // namespace fogbench
