// Rollouts under rules, beside the hand-written ones, and both rule learners.
// Items are steps or, for a learner, runs.

#include <fmt/format.h>

#include "fogbench/bench/micro/micro.hpp"
#include "fogbench/solvers/belief/particles.hpp"
#include "fogbench/solvers/crowd.hpp"
#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/symbolic/macros/macro_model.hpp"
#include "fogbench/solvers/symbolic/relational/policy_model.hpp"

namespace fogbench {
namespace {

const std::string kRockRules = R"(
  sample :- good(X) >= 90%, dist(X) <= 0.
  check(X) :- good(X) >= 30%, nearest(X), good(X) < 90%.
  east :- good(X) >= 30%, nearest(X), delta_x(X) >= 1.
  west :- good(X) >= 30%, nearest(X), delta_x(X) <= -1.
  north :- good(X) >= 30%, nearest(X), delta_y(X) >= 1.
  south :- good(X) >= 30%, nearest(X), delta_y(X) <= -1.
  east.)";
const std::string kMazeRules = "move(X) :- not behind(X), not sees_ghost(X).";

// With no rules it is the domain's `preferred`; with "teacher", its relational teacher.
void roll_out_rules(benchmark::State& state, std::string_view domain, const std::string& rules) {
  constexpr std::size_t kRollouts = 64;
  const auto inner = Domain(domain).model();
  const Crowd starts(*inner, kRollouts);
  Row history(inner->info().history_width);
  std::unique_ptr<symbolic::RuledModel> ruled;
  if (!rules.empty()) {
    ruled = rules == "teacher"
                ? symbolic::with_policy(*inner, {rules, inner->relations()->vocabulary().teacher})
                : symbolic::with_macros(*inner, {"rules", rules});
    const Row visible = starts.known().visible.row(0);
    ParticleBelief belief(*inner, {.count = 1024}, 1);
    belief.reset(visible, Stream(0));
    history = ruled->history_at({belief, visible, history, 1}, Stream(0));
  }
  const Model& model = ruled ? *ruled : *inner;
  const PolicyId policy = model.policy(ruled ? symbolic::kRulesPolicy : "preferred");
  const Row limits(kRollouts, model.info().horizon);
  std::vector<float> returns(kRollouts);
  std::uint64_t steps = 0;
  while (state.KeepRunning()) {
    steps += model.rollout(
        policy, {starts.states.view(), repeated(history), limits.data(), {returns.data(), 0, 1}},
        kRollouts, {Stream(steps)});
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(steps));
}

void learn(benchmark::State& state, std::string_view method, std::string_view text) {
  Domain domain(text);
  auto choice = Registry<MethodEntry>::configure(method);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(choice.entry->learn(domain, choice.options, {}));
  state.SetItemsProcessed(state.iterations());
}

void add_rules_family() {
  const auto add_rollout = [](const char* domain, const char* name, const std::string& rules) {
    add_benchmark(fmt::format("rules/rollout/{}/{}", domain, name),
                  [=](auto& state) { roll_out_rules(state, domain, rules); });
  };
  for (const auto& [domain, rules] :
       {std::pair("rocksample:size=20", kRockRules), std::pair("pocman", kMazeRules)}) {
    add_rollout(domain, "hand-written", "");
    add_rollout(domain, "compiled", rules);
  }
  add_rollout("pocman", "relational", "teacher");
  add_rollout("blocks-world:blocks=10", "relational", "teacher");
  for (const auto& run : {std::pair("macros:teacher=random:policy=preferred,episodes=100",
                                    "rocksample:size=12,rocks=4"),
                          std::pair("relational:generations=10", "blocks-world:goal=on-ab")}) {
    add_benchmark(fmt::format("rules/learn/{}", Spec(run.first).name), [=](auto& state) {
      learn(state, run.first, run.second);
    })->Unit(benchmark::kMillisecond);
  }
}

const Registered<MicroEntry> kRules({{.name = "rules", .summary = "Evaluating and learning rules"},
                                     add_rules_family});

}  // namespace
}  // namespace fogbench
