#include "fogbench/solvers/symbolic/guided_planner.hpp"

#include <fmt/format.h>

#include <ranges>

#include "fogbench/solvers/symbolic/macros/macro_model.hpp"
#include "fogbench/solvers/symbolic/relational/policy_model.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

class GuidedPlanner final : public Solver {
 public:
  GuidedPlanner(std::unique_ptr<RuledModel> model, const MakeSolver& make, Options& options,
                int threads)
      : model_(std::move(model)), planner_(make(*model_, options, threads)) {}

  void prepare(const Budget& budget) override { planner_->prepare(budget); }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    const auto start = Clock::now();
    const Row history = model_->history_at(situation, stream.child(~std::uint64_t{0}));
    Budget left = budget;
    if (!left.counted()) left.amount = std::max(left.amount - seconds_since(start), 1e-9);
    Decision decision = planner_->decide(
        {situation.belief, situation.visible, history, situation.steps_left, situation.observation},
        left, stream);
    model_->add_measures(decision.measures);
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return planner_->repeatable(budget);
  }

 private:
  std::unique_ptr<RuledModel> model_;
  std::unique_ptr<Solver> planner_;
};

bool names_a_file(const Options& options, std::string_view name) {
  return std::ranges::contains(options.values() | std::views::keys, name) &&
         !options.get<std::string>(name).empty();
}

}  // namespace

std::vector<OptionSpec> with_rule_options(std::vector<OptionSpec> own, bool reads_states) {
  own.push_back(text_option("rules", "", "A file of rules to guide it, as `learn macros` writes"));
  if (reads_states) {
    own.push_back(
        text_option("policy", "",
                    "A file of `learn relational`, which rollouts follow with the state in view"));
  }
  own.push_back(checksum_option());
  return own;
}

MakeSolver guided_by_rules(MakeSolver make, std::string rollout_option) {
  return [make = std::move(make), rollout = std::move(rollout_option)](
             const Model& model, Options& options, int threads) -> std::unique_ptr<Solver> {
    const bool macros = names_a_file(options, "rules");
    const bool policy = names_a_file(options, "policy");
    if (!macros && !policy) return make(model, options, threads);
    if ((macros && policy) ||
        (options.given(rollout) && options.get<std::string>(rollout) != kRulesPolicy)) {
      throw UsageError(fmt::format(
          "give only one of the options that set `{}`, and a file of rules is one", rollout));
    }
    options.prefer(rollout, kRulesPolicy);
    const Source source = open_rules(options, macros ? "rules" : "policy");
    return std::make_unique<GuidedPlanner>(
        macros ? with_macros(model, source) : with_policy(model, source), make, options, threads);
  };
}

}  // namespace fogbench::symbolic
