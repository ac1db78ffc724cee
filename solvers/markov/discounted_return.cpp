#include "fogbench/solvers/markov/discounted_return.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/domains/tabular/action_values.hpp"

namespace fogbench::markov {

DiscountedReturn::DiscountedReturn(const EmissionForm& form, int memory) : chain_(form, memory) {
  require_discounting(*form.source);
}

double DiscountedReturn::value(const Controller& controller) {
  const double discount = chain_.form().discount();
  chain_.follow(controller);
  system_.reset(chain_.nodes());
  for (int node = 0; node < chain_.nodes(); ++node) {
    chain_.for_each_move(node, discount,
                         [&](int next, double weight) { system_.add(next, weight); });
    system_.end_row(1 - discount);
  }
  values_ = chain_.rewards();
  system_.solve(values_);
  visits_.clear();
  return std::transform_reduce(values_.begin(), values_.end(), chain_.start().begin(), 0.0);
}

const Numbers& DiscountedReturn::visits() {
  if (visits_.empty()) {
    visits_ = chain_.start();
    system_.solve_transposed(visits_);
    // An iterative solve may leave a rare node a little below 0.
    for (double& count : visits_) count = std::max(count, 0.0);
  }
  return visits_;
}

const Slope& DiscountedReturn::slope() {
  chain_.look_ahead(values_, chain_.form().discount(), true, outlook_);
  slope_.gradient.assign(chain_.chances().size(), 0);
  chain_.add_by_view(outlook_, visits(), slope_.gradient);
  chain_.weigh_views(visits_, slope_.masses);
  return slope_;
}

}  // namespace fogbench::markov
