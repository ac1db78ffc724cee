#include "fogbench/solvers/advice/roots.hpp"

#include <cmath>
#include <numeric>

#include "fogbench/domains/tabular/successors.hpp"
#include "fogbench/solvers/advice/likelihood.hpp"

namespace fogbench::advice {
namespace {

int draw_from(SparseView chances, Stream stream) {
  return chances.indices[draw_index(chances.values, stream)];
}

// Follows a noisy suggester who knows the MDP's values, and weighs what it says.
class Wanderer {
 public:
  Wanderer(const Tabular& table, const ActionValues& qmdp)
      : table_(&table), qmdp_(&qmdp), successors_(table), chances_(table.actions) {
    start_.add_dense_row(table.start);
    const auto [lowest, highest] = std::ranges::minmax(table.rewards);
    reward_range_ = highest > lowest ? highest - lowest : 1;
  }

  // Adds the belief at each step, with this weight.
  void walk(Stream stream, double weight, SparseRows& roots) {
    constexpr int kLongest = 24;
    // From 0.5 to 8 where rewards run from -10 to 10.
    const auto draw_rationality = [&](int index) {
      return 10 * std::pow(16, stream.child(kLongest + index).unit()) / reward_range_;
    };
    const double real = draw_rationality(0);
    const double supposed = draw_rationality(1);
    int state = draw_from(start_.row(0), stream);
    take(starts_by_group_.row(table_->group_of(state)));
    for (int step = 0; step < kLongest && !table_->is_final(state); ++step) {
      const Stream numbers = stream.child(step);
      const int first = table_->group(table_->group_of(state)).first;
      noisy_chances(qmdp_->of(state), real, chances_);
      const int action = draw_index(chances_, numbers.child(0));
      if (!weigh(first, action, supposed)) return;
      for (std::size_t k = 0; k < places_.size(); ++k) {
        if (belief_[k] > 1e-9) roots.add(first + places_[k], weight * belief_[k]);
      }
      roots.end_row();

      state = draw_from(table_->transition(state, action), numbers.child(1));
      const int seen = draw_from(table_->emission(state, action), numbers.child(2));
      const auto options = successors_.of({places_, belief_}, first, action);
      const auto next = std::ranges::find_if(options, [&](const Successor& option) {
        return option.observation == seen && option.group == table_->group_of(state);
      });
      if (next == options.end()) return;
      take(next->weights);
    }
  }

 private:
  void take(SparseView weights) {
    places_.assign(weights.indices.begin(), weights.indices.end());
    belief_.assign(weights.values.begin(), weights.values.end());
  }

  bool weigh(int first, int suggestion, double rationality) {
    for (std::size_t k = 0; k < places_.size(); ++k) {
      noisy_chances(qmdp_->of(first + places_[k]), rationality, chances_);
      belief_[k] *= chances_[suggestion];
    }
    const double sum = std::reduce(belief_.begin(), belief_.end());
    if (sum < 1e-300) return false;
    for (double& weight : belief_) weight /= sum;
    return true;
  }

  const Tabular* table_;
  const ActionValues* qmdp_;
  Successors successors_;
  SparseRows start_;
  SparseRows starts_by_group_ = table_->start_by_group();
  double reward_range_ = 1;
  std::vector<double> chances_;
  std::vector<int> places_;
  std::vector<double> belief_;
};

}  // namespace

void add_certainties(const Tabular& table, SparseRows& roots) {
  for (int state = 0; state < table.states; ++state) {
    roots.add(state, 1.0 / table.states);
    roots.end_row();
  }
}

void add_advised_beliefs(const Tabular& table, const ActionValues& qmdp, SparseRows& roots) {
  constexpr int kWalks = 512;
  constexpr double kWeightOfAStep = 0.3;  // Over all the walks, against the start's 1.
  constexpr std::size_t kMostEntries = std::size_t{1} << 22;
  Wanderer wanderer(table, qmdp);
  for (int walk = 0; walk < kWalks && roots.entries() < kMostEntries; ++walk) {
    wanderer.walk(Stream(walk), kWeightOfAStep / kWalks, roots);
  }
}

void add_known_types(const Tabular& table, int types, SparseRows& roots) {
  for (int group = 0; group < table.groups() && types > 1; ++group) {
    const auto [first, count] = table.group(group);
    for (int type = 0; type < types; ++type) {
      const std::size_t before = roots.entries();
      for (int state = first + type; state < first + count; state += types) {
        if (table.start[state] > 0) roots.add(state, table.start[state]);
      }
      if (roots.entries() > before) roots.end_row();
    }
  }
}

}  // namespace fogbench::advice
