#include "fogbench/solvers/advice/playbook.hpp"

#include <bit>
#include <limits>

#include "fogbench/domains/tabular/successors.hpp"

namespace fogbench::advice {
namespace {

constexpr double kCertain = 1;

ActionValue best_allowed(const std::vector<AlphaVector>& vectors, SparseView belief,
                         RowView allowed) {
  ActionValue best{.value = std::numeric_limits<double>::lowest()};
  while (!contains(allowed, best.action)) ++best.action;
  for (const AlphaVector& vector : vectors) {
    const auto action = static_cast<Cell>(vector.action);
    if (!contains(allowed, action)) continue;
    const double value = belief.dot(vector.values.data());
    if (value >= best.value) best = {action, 0, value};
  }
  return best;
}

}  // namespace

Playbook::Playbook(AlphaPolicy policy, const Tabular& table) : groups_(policy.groups.size()) {
  // A set prefers its later vectors, so they go in backwards.
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    shortlists_.emplace_back(table, static_cast<int>(group));
    for (auto& vectors = policy.groups[group]; !vectors.empty(); vectors.pop_back()) {
      groups_[group].add(std::move(vectors.back()));
    }
  }
}

Playbook::Answer Playbook::search(const sarsop::AlphaSet& set, SparseView belief) {
  sarsop::LowerBound bound;
  set.raise(belief, bound);
  return {0, static_cast<Cell>(set.vectors()[bound.vector - 1].action), bound.value};
}

Playbook::Answer Playbook::recall(int group, SparseView belief) const {
  std::uint64_t key = Stream(group).bits();
  for (std::size_t k = 0; k < belief.size(); ++k) {
    key += Stream(belief.indices[k]).child(std::bit_cast<std::uint64_t>(belief.values[k])).bits();
  }
  Answer& answer = answers_[key % answers_.size()];
  if (answer.key != key) {
    const sarsop::AlphaSet* few = shortlists_[group].narrow(groups_[group], belief);
    answer = search(few != nullptr ? *few : groups_[group], belief);
    answer.key = key;
  }
  return answer;
}

ActionValue Playbook::best(int group, SparseView belief, RowView allowed) const {
  // A shorter search is over before the look-up would be.
  constexpr std::size_t kLeastRecalled = 128;
  const std::vector<AlphaVector>& vectors = groups_[group].vectors();
  const Answer answer =
      vectors.size() >= kLeastRecalled ? recall(group, belief) : search(groups_[group], belief);
  if (allowed.empty() || contains(allowed, answer.action)) return {answer.action, 0, answer.value};
  return best_allowed(vectors, belief, allowed);
}

std::vector<Cell> Playbook::state_actions(const Tabular& table) const {
  std::vector<Cell> actions;
  for (int group = 0; group < table.groups(); ++group) {
    for (int place = 0; place < table.group(group).count; ++place) {
      actions.push_back(search(groups_[group], {{&place, 1}, {&kCertain, 1}}).action);
    }
  }
  return actions;
}

ActionValues Playbook::action_values(const Tabular& table) const {
  ActionValues values{table.actions, {}};
  values.values.reserve(table.pairs());
  Successors successors(table);
  for (int state = 0; state < table.states; ++state) {
    for (int action = 0; action < table.actions; ++action) {
      double future = 0;
      for (const Successor& next : successors.of({{&state, 1}, {&kCertain, 1}}, 0, action)) {
        future += search(groups_[next.group], next.weights).value;
      }
      values.values.push_back(table.reward(state, action) + (table.discount * future));
    }
  }
  return values;
}

}  // namespace fogbench::advice
