#include "fogbench/solvers/scenario/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/memory.hpp"
#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench::scenario {
namespace {

using Kind = BoundSource::Kind;
using Side = BoundInfo::Side;

// Stands for the best reward of a domain that gives no range.
constexpr float kVastReward = 1e6;

std::vector<std::string> bound_names(const ModelInfo& info, Side side) {
  std::vector<std::string> names;
  for (const BoundInfo& bound : info.bounds) {
    if (bound.side == side) names.push_back(bound.name);
  }
  return names;
}

// Nothing, if the model has no bound of this name on this side.
std::optional<BoundSource> find_bound(const Model& model, const std::string& name, Side side) {
  const bool own = std::ranges::contains(bound_names(model.info(), side), name);
  const auto tabular = static_cast<std::size_t>(std::ranges::find(kTabularBoundNames, name) -
                                                kTabularBoundNames.begin());
  if (!own &&
      (tabular == kTabularBoundNames.size() || (name == "blind") != (side == Side::kLower))) {
    return std::nullopt;
  }
  const BoundId bound = model.bound(name);
  if (!own && name != "mdp") return BoundSource{Kind::kSets, tabular};

  // A domain may build its table on first use, which must not be inside a decision.
  Row state(model.info().state_width);
  float value = 0;
  model.initial(single(state), 1, {});
  model.state_values(bound, single(state), &value, 1);
  return BoundSource{Kind::kStates, bound};
}

BoundSource lower_source(const Model& model, const std::string& name) {
  const ModelInfo& info = model.info();
  if (const auto bound = find_bound(model, name, Side::kLower)) return *bound;
  if (std::ranges::contains(info.policies, name)) return {Kind::kRollout, model.policy(name)};
  if (name == "mode") {
    std::ignore = model.tabulation().lanes(TabularBound::kMdp);
    return {Kind::kMode};
  }
  if (name == "trivial") {
    if (!info.rewards) throw UsageError("lower=trivial needs a domain with a range of rewards");
    const auto worst = static_cast<float>(info.rewards->lowest);
    return {.reward = worst, .accrues = worst < 0};
  }
  std::vector<std::string> names = bound_names(info, Side::kLower);
  for (const std::string& policy : info.policies) {
    if (!std::ranges::contains(names, policy)) names.push_back(policy);
  }
  throw UsageError(
      fmt::format("'{}' is no lower bound of this domain; it has {}, trivial and, if it is small "
                  "enough to tabulate, blind and mode",
                  name, fmt::join(names, ", ")));
}

BoundSource upper_source(const Model& model, const std::string& name) {
  const ModelInfo& info = model.info();
  if (const auto bound = find_bound(model, name, Side::kUpper)) return *bound;
  if (name == "trivial") {
    const float best = info.rewards ? static_cast<float>(info.rewards->highest) : kVastReward;
    return {.reward = best, .accrues = best > 0};
  }
  std::vector<std::string> names = bound_names(info, Side::kUpper);
  names.emplace_back("trivial");
  throw UsageError(
      fmt::format("'{}' is no upper bound of this domain; it has {} and, if it is small enough to "
                  "tabulate, mdp, qmdp and fib",
                  name, fmt::join(names, ", ")));
}

std::string usual_upper(const ModelInfo& info) {
  if (!info.scenario.upper.empty()) return info.scenario.upper;
  const std::vector<std::string> names = bound_names(info, Side::kUpper);
  return names.empty() ? "trivial" : names.front();
}

}  // namespace

std::vector<OptionSpec> Settings::options(std::vector<OptionSpec> own) {
  own.insert(
      own.end(),
      {text_option("lower", Auto(),
                   "A lower bound or a rollout policy of the domain, blind, mode or trivial; auto "
                   "is the domain's choice"),
       text_option("upper", Auto(),
                   "An upper bound of the domain, mdp, qmdp, fib or trivial; auto is its choice"),
       text_option("actions", "legal",
                   "The actions that a node has: those of one of the domain's policies"),
       integer_option("depth", Auto(), 1, kMaxHorizon,
                      "Levels in the tree; auto is until the discount is 0.01"),
       integer_option("rollout_depth", Auto(), 1, kMaxHorizon,
                      "Steps from the root at which rollouts end; auto is until the discount is "
                      "0.01"),
       real_option("xi", 0.95, 0, 0.999,
                   "A trial ends where the gap is this share of the root's; less goes deeper")
           .tuned(0.3, 0.99),
       choice_option("stop", "decided", {"decided", "closed"},
                     "Stop early once no search could change the action, or only once the root's "
                     "bounds meet"),
       integer_option("memory", Auto(), 1, Arena::kMaxBytes >> 20,
                      "Megabytes for the tree; auto is up to 512 a thread")});
  return own;
}

Settings Settings::from(Options& options, const Model& model, int threads) {
  const ModelInfo& info = model.info();
  const std::string& usual_lower = info.scenario.lower.empty() ? info.rollout : info.scenario.lower;
  const std::int64_t usual_depth = useful_depth(info.discount);
  const std::int64_t megabytes = options.resolve("memory", (usual_megabytes(threads) + 1) / 2);
  require_memory(static_cast<double>(megabytes << 20), "a tree of this `memory`");
  return {.lower = lower_source(model, options.resolve("lower", usual_lower)),
          .upper = upper_source(model, options.resolve("upper", usual_upper(info))),
          .offered = model.policy(options.get<std::string>("actions")),
          .depth = static_cast<int>(options.resolve("depth", usual_depth)),
          .rollout_depth = static_cast<int>(options.resolve("rollout_depth", usual_depth)),
          .xi = static_cast<float>(options.get<double>("xi")),
          .stops_when_decided = options.get<std::string>("stop") == "decided",
          .tree_bytes = static_cast<std::size_t>(megabytes << 20),
          .threads = threads};
}

}  // namespace fogbench::scenario
