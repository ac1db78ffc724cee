#include "fogbench/domains/tabular/action_values.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "fogbench/domains/tabular/fixed_point.hpp"
#include "fogbench/domains/tabular/successors.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

constexpr double kLowest = std::numeric_limits<double>::lowest();

// The value of each state when it is seen, and the actions in [first, last) are allowed.
class StateEquations final : public BellmanEquations {
 public:
  StateEquations(const Tabular& table, int first, int last)
      : table_(&table), first_(first), last_(last) {}

  double evaluate(std::size_t index, std::span<const double> x,
                  std::vector<SparseEntry>* weights) override {
    const auto state = static_cast<int>(index);
    double best = kLowest;
    int best_action = first_;
    for (int action = first_; action < last_; ++action) {
      const SparseView next = table_->transition(state, action);
      // An action that stays put is summed at once, where sweeps would take 1 / (1 - discount).
      const double reward = table_->reward(state, action);
      const double value = stays(next, state) ? reward / (1 - table_->discount)
                                              : reward + (table_->discount * next.dot(x.data()));
      if (value > best) {
        best = value;
        best_action = action;
      }
    }
    const SparseView next = table_->transition(state, best_action);
    if (!stays(next, state)) add_weights(next, table_->discount, weights);
    return best;
  }

 private:
  static bool stays(SparseView next, int state) {
    return next.size() == 1 && next.indices[0] == state;
  }

  const Tabular* table_;
  int first_;
  int last_;
};

// The unknowns are laid out as in ActionValues.
class InformedEquations final : public BellmanEquations {
 public:
  explicit InformedEquations(const Tabular& table)
      : table_(&table), successors_(table), sums_(table.actions) {}

  double evaluate(std::size_t index, std::span<const double> x,
                  std::vector<SparseEntry>* weights) override {
    const int actions = table_->actions;
    const auto state = static_cast<int>(index / actions);
    const auto action = static_cast<int>(index % actions);
    const SparseView next = table_->transition(state, action);
    double future = 0;
    const auto add_outcome = [&](SparseView reached, int first) {
      std::ranges::fill(sums_, 0.0);
      for (std::size_t k = 0; k < reached.size(); ++k) {
        const double* row = &x[static_cast<std::size_t>(first + reached.indices[k]) * actions];
        for (int other = 0; other < actions; ++other)
          sums_[other] += reached.values[k] * row[other];
      }
      const auto best = std::ranges::max_element(sums_);
      future += *best;
      for (std::size_t k = 0; weights != nullptr && k < reached.size(); ++k) {
        weights->push_back(
            {((first + reached.indices[k]) * actions) + static_cast<int>(best - sums_.begin()),
             table_->discount * reached.values[k]});
      }
    };
    if (next.size() == 1) {
      add_outcome(next, 0);  // The observation can add nothing.
    } else {
      for (const Successor& successor : successors_.split(next, action)) {
        add_outcome(successor.weights, table_->group(successor.group).first);
      }
    }
    return table_->reward(state, action) + (table_->discount * future);
  }

 private:
  const Tabular* table_;
  Successors successors_;
  std::vector<double> sums_;
};

std::vector<double> state_values(const Tabular& table, int first_action, int last_action) {
  require_discounting(table);
  std::vector<double> values(table.states);
  StateEquations equations(table, first_action, last_action);
  solve_fixed_point(equations, table.discount, values);
  return values;
}

}  // namespace

void require_discounting(const Tabular& table) {
  if (table.discount < 1) return;
  throw UsageError(
      "values over an infinite horizon need a discount below 1, and this model's is 1");
}

double ActionValues::best(int state) const { return std::ranges::max(of(state)); }

double ActionValues::at_belief(SparseView belief, int first) const {
  // Several actions at a time, so that no addition waits for the one before.
  constexpr int kTogether = 4;
  const double* const rows = of(first).data();
  double best_mean = kLowest;
  for (int action = 0; action < actions; action += kTogether) {
    std::array<const double*, kTogether> columns{};
    for (int k = 0; k < kTogether; ++k) columns[k] = rows + std::min(action + k, actions - 1);
    std::array<double, kTogether> means{};
    for (std::size_t entry = 0; entry < belief.size(); ++entry) {
      const std::size_t row = static_cast<std::size_t>(belief.indices[entry]) * actions;
      for (int k = 0; k < kTogether; ++k) means[k] += belief.values[entry] * columns[k][row];
    }
    best_mean = std::max(best_mean, std::ranges::max(means));
  }
  return best_mean;
}

double ActionValues::at_start(const Tabular& table) const {
  const SparseRows parts = table.start_by_group();
  double sum = 0;
  for (int group = 0; group < table.groups(); ++group)
    sum += at_belief(parts.row(group), table.group(group).first);
  return sum;
}

double ActionValues::at_start_corners(const Tabular& table) const {
  double sum = 0;
  for (int state = 0; state < table.states; ++state) sum += table.start[state] * best(state);
  return sum;
}

ActionValues qmdp_values(const Tabular& table) {
  const std::vector<double> values = state_values(table, 0, table.actions);
  ActionValues result{table.actions, {}};
  result.values.reserve(table.pairs());
  for (int state = 0; state < table.states; ++state) {
    for (int action = 0; action < table.actions; ++action) {
      result.values.push_back(
          table.reward(state, action) +
          (table.discount * table.transition(state, action).dot(values.data())));
    }
  }
  return result;
}

ActionValues fib_values(const Tabular& table, const ActionValues& qmdp) {
  ActionValues result = qmdp;
  InformedEquations equations(table);
  solve_fixed_point(equations, table.discount, result.values);
  return result;
}

ActionValues blind_values(const Tabular& table) {
  ActionValues result{table.actions, std::vector<double>(table.pairs())};
  for (int action = 0; action < table.actions; ++action) {
    const std::vector<double> values = state_values(table, action, action + 1);
    for (std::size_t state = 0; state < values.size(); ++state) {
      result.values[(state * table.actions) + action] = values[state];
    }
  }
  return result;
}

}  // namespace fogbench
