#include "fogbench/domains/tabular/files/factored.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fogbench {
namespace {

using Role = Variable::Role;

// The joint distribution of the variables of one role.
class Product {
 public:
  Product(std::vector<Conditional>& factors, const JointIndex& outcome, const Source& source)
      : source_(&source) {
    // A factor's turn comes once those of its parents that are drawn here have had theirs.
    std::vector<JointIndex::Digit> waiting = outcome.digits();
    const auto factor_of = [&](const JointIndex::Digit& digit) -> Conditional& {
      return *std::ranges::find(factors, digit.variable, &Conditional::child);
    };
    const auto is_ready = [&](const JointIndex::Digit& digit) {
      return std::ranges::none_of(waiting, [&](const JointIndex::Digit& other) {
        return std::ranges::contains(factor_of(digit).parents(), other.variable);
      });
    };
    while (!waiting.empty()) {
      const auto next = std::ranges::find_if(waiting, is_ready);
      if (next == waiting.end()) {
        source.fail(factor_of(waiting.front()).offset(),
                    "these variables are each other's parents");
      }
      Conditional& factor = factor_of(*next);
      mean_entries_ =
          std::max(mean_entries_, source.blame(factor.offset(), [&] { return factor.finish(); }));
      steps_.push_back({&factor, static_cast<int>(next->stride)});
      waiting.erase(next);
    }
  }

  // One row for each joint value of `given`.
  SparseRows rows(const JointIndex& given, Assignment values) {
    SparseRows matrix;
    source_->blame(steps_.empty() ? 0 : steps_.front().factor->offset(), [&] {
      check_table_entries(mean_entries_ * given.count());
      matrix.starts.reserve(static_cast<std::size_t>(given.count()) + 1);
      matrix.indices.reserve(static_cast<std::size_t>(mean_entries_ * given.count()) + 1);
      matrix.values.reserve(matrix.indices.capacity());
      given.assign(0, values);
      for (bool more = true; more; more = given.advance(values)) {
        entries_.clear();
        expand(0, {0, 1}, values);
        check_table_entries(static_cast<double>(matrix.entries() + entries_.size()));
        matrix.add_unsorted_row(entries_);
      }
    });
    return matrix;
  }

 private:
  struct Step {
    const Conditional* factor;
    int stride;
  };

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the model has variables.
  void expand(std::size_t depth, SparseEntry partial, Assignment values) {
    for (; depth < steps_.size(); ++depth) {
      const auto [factor, stride] = steps_[depth];
      const SparseView row = factor->row(values);
      if (row.empty()) factor->report_bad_row(values, *source_);
      const auto take = [&](std::size_t k) {
        values[factor->child()] = row.indices[k];
        return SparseEntry{partial.index + (stride * row.indices[k]),
                           partial.value * row.values[k]};
      };
      // Most rows are certain, and then the loop goes on without a call.
      for (std::size_t k = 0; k + 1 < row.size(); ++k) expand(depth + 1, take(k), values);
      partial = take(row.size() - 1);
    }
    if (partial.value > 0) entries_.push_back(partial);
  }

  const Source* source_;
  std::vector<Step> steps_;
  double mean_entries_ = 1;  // Of the densest factor; the product has at least as many.
  std::vector<SparseEntry> entries_;
};

class Flattener {
 public:
  Flattener(FactoredModel& model, const Source& source)
      : model_(&model),
        source_(&source),
        actions_(model.joint(Role::kAction)),
        states_(model.joint(Role::kState)),
        next_states_(model.joint(Role::kNextState)),
        observations_(model.joint(Role::kObservation)),
        values_(model.variables.size()) {}

  Tabular run() && {
    table_.discount = model_->discount;
    table_.states = static_cast<int>(states_.count());
    table_.actions = static_cast<int>(actions_.count());
    table_.observations = static_cast<int>(observations_.count());
    table_.state_names = names(states_);
    table_.action_names = names(actions_);
    table_.observation_names = names(observations_);
    add_groups();

    const SparseRows start = Product(model_->start, states_, *source_).rows({}, values_);
    table_.start.resize(table_.states);
    for (std::size_t k = 0; k < start.entries(); ++k)
      table_.start[start.indices[k]] = start.values[k];
    table_.transitions =
        Product(model_->transitions, next_states_, *source_).rows(pairs(states_), values_);
    table_.emissions =
        Product(model_->emissions, observations_, *source_).rows(pairs(next_states_), values_);
    table_.rewards.resize(table_.pairs());
    for (const RewardFunction& reward : model_->rewards) add_rewards(reward);
    return std::move(table_);
  }

 private:
  // The index of Tabular::pair.
  [[nodiscard]] JointIndex pairs(const JointIndex& states) const {
    std::vector<int> chosen;
    for (const auto& digit : actions_.digits()) chosen.push_back(digit.variable);
    for (const auto& digit : states.digits()) chosen.push_back(digit.variable);
    return {model_->variables, chosen};
  }

  // Only actions get joint names: there may be millions of joint states.
  std::vector<std::string> names(const JointIndex& joint) {
    if (joint.digits().size() == 1)
      return model_->variables[joint.digits()[0].variable].value_names();
    std::vector<std::string> all;
    for (bool more = &joint == &actions_; more; more = joint.advance(values_)) {
      std::vector<std::string> parts;
      for (const auto& digit : joint.digits()) {
        parts.push_back(model_->variables[digit.variable].value_name(values_[digit.variable]));
      }
      all.push_back(fmt::to_string(fmt::join(parts, "_")));
    }
    return all;
  }

  void add_groups() {
    int hidden = 1;
    for (const auto& digit : states_.digits()) {
      if (!model_->variables[digit.variable].fully_observed) hidden *= digit.size;
    }
    for (int first = 0; first <= table_.states; first += hidden)
      table_.group_starts.push_back(first);
  }

  void add_rewards(const RewardFunction& reward) {
    const JointIndex given = pairs(states_);
    given.assign(0, values_);
    std::size_t pair = 0;
    for (bool more = true; more; more = given.advance(values_), ++pair) {
      table_.rewards[pair] +=
          reward.depends_on() < Role::kNextState ? reward.at(values_) : expected(reward, pair);
    }
  }

  double expected(const RewardFunction& reward, std::size_t pair) {
    const auto action = static_cast<int>(pair / table_.states);
    return mean(table_.transitions.row(pair), next_states_, [&](int next_state) {
      if (reward.depends_on() == Role::kNextState) return reward.at(values_);
      return mean(table_.emission(next_state, action), observations_,
                  [&](int /*observation*/) { return reward.at(values_); });
    });
  }

  template <class Function>
  double mean(SparseView distribution, const JointIndex& outcome, Function function) {
    double sum = 0;
    for (std::size_t k = 0; k < distribution.size(); ++k) {
      outcome.assign(distribution.indices[k], values_);
      sum += distribution.values[k] * function(distribution.indices[k]);
    }
    return sum;
  }

  FactoredModel* model_;
  const Source* source_;
  JointIndex actions_;
  JointIndex states_;
  JointIndex next_states_;
  JointIndex observations_;
  std::vector<int> values_;
  Tabular table_;
};

}  // namespace

JointIndex FactoredModel::joint(Role role) const {
  std::vector<int> chosen;
  for (int index = 0; index < std::ssize(variables); ++index) {
    if (variables[index].role == role) chosen.push_back(index);
  }
  std::ranges::stable_partition(chosen, [&](int index) { return variables[index].fully_observed; });
  return {variables, chosen};
}

Tabular flatten(FactoredModel& model, const Source& source) {
  return Flattener(model, source).run();
}

}  // namespace fogbench
