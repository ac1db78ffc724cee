#include "fogbench/solvers/markov/average_reward.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace fogbench::markov {

void AverageReward::find_classes() {
  const int nodes = chain_.nodes();
  std::vector<std::pair<int, int>> edges;
  for (int node = 0; node < nodes; ++node) {
    chain_.for_each_move(node, 1,
                         [&](int next, double /*chance*/) { edges.emplace_back(node, next); });
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(),
                                                   edges.end(), nodes);
  std::vector<int> components(nodes);
  const int count = boost::strong_components(
      graph,
      boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));

  constexpr int kUnnumbered = -2;
  std::vector<int> class_of(count, kUnnumbered);
  for (const auto& [from, to] : edges) {
    if (components[from] != components[to]) class_of[components[from]] = kTransient;
  }
  anchors_.clear();
  classes_.resize(nodes);
  for (int node = 0; node < nodes; ++node) {
    int& number = class_of[components[node]];
    if (number == kUnnumbered) {
      number = closed_classes();
      anchors_.push_back(node);
    }
    classes_[node] = number;
  }
}

void AverageReward::count_round_trips() {
  system_.reset(chain_.nodes());
  for (int node = 0; node < chain_.nodes(); ++node) {
    double leak = 0;
    chain_.for_each_move(node, 1, [&](int next, double chance) {
      if (classes_[next] != kTransient && anchors_[classes_[next]] == next) {
        leak += chance;
      } else {
        system_.add(next, chance);
      }
    });
    system_.end_row(leak);
  }
  trip_visits_.assign(chain_.nodes(), 0);
  for (const int anchor : anchors_) trip_visits_[anchor] = 1;
  system_.solve_transposed(trip_visits_);
}

// Sums over a very long trip would lose the small differences that the gradient is made of.
bool AverageReward::move_rare_anchors() {
  constexpr double kMostVisits = 1e3;
  bool moved = false;
  for (int node = 0; node < chain_.nodes(); ++node) {
    if (classes_[node] == kTransient) continue;
    int& anchor = anchors_[classes_[node]];
    if (std::abs(trip_visits_[node]) > std::max(kMostVisits, std::abs(trip_visits_[anchor]))) {
      anchor = node;
      moved = true;
    }
  }
  return moved;
}

double AverageReward::value(const Controller& controller) {
  chain_.follow(controller);
  find_classes();
  count_round_trips();
  if (move_rare_anchors()) count_round_trips();

  Numbers at_anchors(chain_.nodes());
  trip_lengths_.assign(anchors_.size(), 0);
  for (int node = 0; node < chain_.nodes(); ++node) {
    if (classes_[node] == kTransient) continue;
    trip_lengths_[classes_[node]] += trip_visits_[node];
    at_anchors[anchors_[classes_[node]]] += trip_visits_[node] * chain_.rewards()[node];
  }
  for (int index = 0; index < closed_classes(); ++index) {
    at_anchors[anchors_[index]] /= trip_lengths_[index];
  }
  // Any node's gain is that of the first anchor that it enters.
  chain_.look_ahead(at_anchors, 1, false, outlook_);
  gains_.assign(chain_.nodes(), 0);
  chain_.add_by_node(outlook_, chain_.chances(), gains_);
  system_.solve(gains_);
  return std::transform_reduce(gains_.begin(), gains_.end(), chain_.start().begin(), 0.0);
}

const Slope& AverageReward::slope() {
  const int nodes = chain_.nodes();
  Numbers passing = chain_.start();  // Visits before the first anchor.
  system_.solve_transposed(passing);
  Numbers arrivals(nodes);
  chain_.add_inflow(passing, chain_.chances(), 1, arrivals);
  Numbers shares(nodes);  // Of the time, in the long run.
  Numbers biases(nodes);
  for (int node = 0; node < nodes; ++node) {
    biases[node] = chain_.rewards()[node] - gains_[node];
    if (const int index = classes_[node]; index != kTransient) {
      shares[node] = arrivals[anchors_[index]] * trip_visits_[node] / trip_lengths_[index];
      passing[node] = 0;
    }
  }
  system_.solve(biases);

  slope_.gradient.assign(chain_.chances().size(), 0);
  chain_.look_ahead(biases, 1, true, outlook_);
  chain_.add_by_view(outlook_, shares, slope_.gradient);
  if (closed_classes() > 1) {
    chain_.look_ahead(gains_, 1, false, outlook_);
    chain_.add_by_view(outlook_, passing, slope_.gradient);
    std::ranges::transform(shares, passing, shares.begin(), std::plus());
  }
  chain_.weigh_views(shares, slope_.masses);
  return slope_;
}

// For any h, no gain exceeds the most that a Bellman backup adds to h (Odoni, 1969). Value
// iteration tightens that; half steps keep it from cycling on periodic models.
double gain_bound(const EmissionForm& form) {
  const auto sweeps = std::clamp<std::size_t>(50'000'000 / form.transitions.entries(), 10, 2000);
  const Chain chain(form, 1);
  Numbers biases(form.states());
  Numbers outlook;
  double bound = std::numeric_limits<double>::infinity();
  for (std::size_t sweep = 0; sweep < sweeps; ++sweep) {
    chain.look_ahead(biases, 1, true, outlook);
    double most = -std::numeric_limits<double>::infinity();
    for (std::size_t state = 0; state < biases.size(); ++state) {
      const auto row = std::span(outlook).subspan(state * form.actions(), form.actions());
      const double rise = std::ranges::max(row) - biases[state];
      most = std::max(most, rise);
      biases[state] += rise / 2;
    }
    bound = std::min(bound, most);
  }
  return bound;
}

}  // namespace fogbench::markov
