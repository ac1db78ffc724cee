#include "fogbench/domains/tabular/value_lanes.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {
namespace {

template <class T>
void look_up(const T* table, std::size_t stride, const Cell* states, T* out, std::size_t count) {
  for_each_pack<Vector>(count, [=](std::size_t first, std::size_t lanes) {
    const auto places = load<Vector>(states + first, lanes) * static_cast<Cell>(stride);
    store(gather(table, as_int(places)), out + first, lanes);
  });
}

}  // namespace

ValueLanes::ValueLanes(const ActionValues& values)
    : actions_(values.actions), values_(values.values.size() + actions_ + kWidestLanes) {
  std::ranges::copy(values.values, values_.begin());
  for (std::size_t first = 0; first <= values.values.size(); first += actions_) {
    const auto row = std::span(values_).subspan(first, actions_);
    const auto best = std::ranges::max_element(row);
    best_values_.push_back(*best);
    best_actions_.push_back(best - row.begin());
  }
}

void ValueLanes::best_values(const Cell* states, float* out, std::size_t count) const {
  look_up(best_values_.data(), 1, states, out, count);
}

void ValueLanes::best_actions(const Cell* states, Cell* out, std::size_t count) const {
  look_up(best_actions_.data(), 1, states, out, count);
}

void ValueLanes::action_values(Cell action, const Cell* states, float* out,
                               std::size_t count) const {
  look_up(values_.data() + action, actions_, states, out, count);
}

// The lanes run across actions here, so a state costs one load and no gather.
ValueLanes::Choice ValueLanes::best_for_set(const Cell* states, const float* weights,
                                            std::size_t count) const {
  constexpr std::size_t kRun = 1024;  // A float sum of no more terms than this stays accurate.
  Choice best{0, std::numeric_limits<float>::lowest()};
  for_each_pack<Vector>(actions_, [&](std::size_t first, std::size_t lanes) {
    Real<Vector> total = 0.0F;
    for (std::size_t start = 0; start < count; start += kRun) {
      Real<Vector> sum = 0.0F;
      for (std::size_t k = start; k < std::min(count, start + kRun); ++k) {
        sum = sum + load<Vector>(&values_[(states[k] * actions_) + first]) *
                        (weights != nullptr ? weights[k] : 1.0F);
      }
      total = total + sum;
    }
    std::array<float, Vector::kLanes> sums{};
    store(total, sums.data());
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (sums[lane] > best.value) best = {static_cast<Cell>(first + lane), sums[lane]};
    }
  });
  return best;
}

}  // namespace fogbench
