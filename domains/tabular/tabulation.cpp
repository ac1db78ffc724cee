#include "fogbench/domains/tabular/tabulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>

#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

// Batches of the usual sizes need no allocation.
using Indices = boost::container::small_vector<Cell, 1024>;

template <class Work>
auto explained(std::string_view lack, Work work) {
  try {
    return work();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("the domain has no {}, since {}", lack, error.what()));
  }
}

std::size_t slot(TabularBound bound) {
  return static_cast<std::size_t>(bound == TabularBound::kMdp ? TabularBound::kQmdp : bound);
}

}  // namespace

Tabulation::Tabulation(const Model& model)
    : model_(&model), form_(explained("tabular form", [&] { return enumerate_dynamics(model); })) {}

const Tabular& Tabulation::table() const {
  emitted_.get([&] {
    if (!emissions_given()) {
      form_.table.emissions =
          explained("table of observations", [&] { return enumerate_emissions(*model_, form_); });
    }
    return true;
  });
  return form_.table;
}

int Tabulation::group_of(RowView visible) const {
  const std::size_t first = rows().lower_bound(visible);
  if (first == rows().size() ||
      !std::ranges::equal(rows().row(first).first(visible.size()), visible)) {
    throw std::runtime_error("no state of the tabular form has this visible part");
  }
  return dynamics().group_of(static_cast<int>(first));
}

// NOLINTNEXTLINE(misc-no-recursion): FIB starts from QMDP.
const ActionValues& Tabulation::values(TabularBound bound) const {
  return values_[slot(bound)].get([&] {
    if (bound == TabularBound::kFib) return fib_values(table(), values(TabularBound::kQmdp));
    return bound == TabularBound::kBlind ? blind_values(dynamics()) : qmdp_values(dynamics());
  });
}

const ValueLanes& Tabulation::lanes(TabularBound bound) const {
  return lanes_[slot(bound)].get([&] { return ValueLanes(values(bound)); });
}

double Tabulation::at_start(TabularBound bound) const {
  return bound == TabularBound::kMdp ? values(bound).at_start_corners(dynamics())
                                     : values(bound).at_start(dynamics());
}

void Tabulation::state_values(TabularBound bound, ConstColumns states, float* out,
                              std::size_t count) const {
  Indices indices(count, boost::container::default_init);
  rows().find(states, indices.data(), count);
  const ValueLanes& look_ups = lanes(bound);
  if (bound != TabularBound::kBlind) {
    look_ups.best_values(indices.data(), out, count);
    return;
  }
  const Cell action = blind_action_.get([&] {
    const std::vector<float> start(dynamics().start.begin(), dynamics().start.end());
    std::vector<Cell> all(start.size());
    std::iota(all.begin(), all.end(), 0);
    return look_ups.best_for_set(all.data(), start.data(), all.size()).action;
  });
  look_ups.action_values(action, indices.data(), out, count);
}

float Tabulation::set_value(TabularBound bound, ConstColumns states, const float* weights,
                            std::size_t count) const {
  Indices indices(count, boost::container::default_init);
  rows().find(states, indices.data(), count);
  return lanes(bound).best_for_set(indices.data(), weights, count).value;
}

}  // namespace fogbench
