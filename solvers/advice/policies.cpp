#include "fogbench/solvers/advice/policies.hpp"

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>

#include "fogbench/solvers/advice/roots.hpp"
#include "fogbench/solvers/offline/policy_file.hpp"
#include "fogbench/solvers/offline/policy_store.hpp"
#include "fogbench/solvers/offline/sarsop/sarsop.hpp"

namespace fogbench::advice {
namespace {

std::size_t hash_of(const Tabular& table) {
  std::size_t hash = boost::hash_value(std::tie(table.discount, table.group_starts, table.start));
  boost::hash_combine(hash, table.rewards);
  for (const SparseRows* rows : {&table.transitions, &table.emissions}) {
    boost::hash_combine(hash, std::tie(rows->starts, rows->indices, rows->values));
  }
  return hash;
}

// Files from other programs bear no fingerprint. But no plan is worth more in a state than the best
// play of one who sees the state, so a vector above that value was made for another model.
void require_attainable(const AlphaPolicy& policy, const Tabular& table, const std::string& file) {
  const ActionValues ceiling = qmdp_values(table);
  const auto [lowest, highest] = std::ranges::minmax(table.rewards);
  const double slack = 1e-4 * (highest - lowest) / (1 - table.discount);
  for (int group = 0; group < table.groups(); ++group) {
    for (const AlphaVector& vector : policy.groups[group]) {
      for (int place = 0; place < std::ssize(vector.values); ++place) {
        const int state = table.group(group).first + place;
        const double most = ceiling.of(state)[vector.action];
        if (vector.values[place] <= most + slack) continue;
        throw UsageError(fmt::format(
            "{}: the policy is for another model: it values action {} in state {} at {:.6g}, and "
            "in this model no plan that starts so earns over {:.6g}",
            file, vector.action, state, vector.values[place], most));
      }
    }
  }
}

}  // namespace

Solution solve_policy(const Task& task, const Budget& budget, const SolveSetup& setup) {
  const Tabular& table = task.table;
  const ActionValues qmdp = qmdp_values(table);
  sarsop::Settings settings{.budget = setup.budget.value_or(budget)};
  if (task.types > 0) {
    add_known_types(table, task.types, settings.further_roots);
  } else {
    add_certainties(table, settings.further_roots);
  }
  if (task.wide) add_advised_beliefs(table, qmdp, settings.further_roots);
  return sarsop::solve(table, blind_values(table), fib_values(table, qmdp), settings, setup);
}

AlphaPolicy obtain_policy(const Task& task, const Budget& budget, const std::string& file) {
  const Tabular& table = task.table;
  require_discounting(table);
  std::size_t key = hash_of(table);
  if (file.empty()) {
    boost::hash_combine(key, std::tuple(task.wide, task.types, budget.text()));
    return stored_policy(key, [&] { return solve_policy(task, budget, {}).policy; });
  }
  std::error_code ignored;
  const auto written = std::filesystem::last_write_time(file, ignored).time_since_epoch().count();
  boost::hash_combine(key, std::pair(std::filesystem::absolute(file).string(), written));
  return stored_policy(key, [&] {
    AlphaPolicy policy = read_policy(Source::load(file), table);
    require_attainable(policy, table, file);
    return policy;
  });
}

}  // namespace fogbench::advice
