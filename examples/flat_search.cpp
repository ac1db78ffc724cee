// Flat Monte Carlo search, with no tree: try each legal action on states drawn from the belief,
// follow the domain's rollout policy from there, and take the action with the best mean return.

#include <algorithm>
#include <numeric>

#include "fogbench/solvers/solver.hpp"

namespace {

using namespace fogbench;  // NOLINT(google-build-using-namespace)

// Models work on batches of lanes, and are at their fastest with some dozens.
constexpr std::size_t kLanes = 32;

class FlatSearch final : public Solver {
 public:
  FlatSearch(const Model& model, int depth)
      : model_(&model),
        policy_(model.policy(model.info().rollout)),
        depth_(depth),
        states_(model.info().state_width, kLanes),
        histories_(model.info().history_width, kLanes),
        observations_(model.info().observations.width, kLanes) {}

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    const auto start = Clock::now();
    Decision decision{.action = {}, .root = legal_actions(situation)};
    for (std::size_t turn = 0;; ++turn) {
      // In one round all the actions meet the same states and the same luck.
      const Stream round = stream.child(turn / decision.root.size());
      try_action(decision.root[turn % decision.root.size()], situation, round, decision.effort);
      if (const auto reason = spent(budget, start, decision.effort)) {
        decision.stop_reason = *reason;
        break;
      }
    }
    std::erase_if(decision.root, [](const ActionValue& action) { return action.visits == 0; });
    decision.action = {std::ranges::max(decision.root, {}, &ActionValue::value).action};
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& budget) const override { return budget.counted(); }

 private:
  static std::optional<StopReason> spent(const Budget& budget, Clock::time_point start,
                                         const Effort& effort) {
    if (!budget.counted()) {
      if (seconds_since(start) >= budget.amount) return StopReason::kDeadline;
    } else if (budget.kind == Budget::Kind::kSteps) {
      if (static_cast<double>(effort.model_steps) >= budget.amount) return StopReason::kSteps;
    } else if (static_cast<double>(effort.simulations) >= budget.amount) {
      return StopReason::kSimulations;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<ActionValue> legal_actions(const Situation& situation) const {
    const Space& space = model_->info().actions;
    Row bits(space.set_width());
    model_->action_sets(kLegalPolicy, {repeated(situation.visible), repeated(situation.history)},
                        single(bits), 1);
    std::vector<ActionValue> legal;
    for (Cell action = 0; action < space.count; ++action) {
      if (((bits[action / 32] >> (action % 32)) & 1U) != 0) legal.push_back({.action = action});
    }
    return legal;
  }

  // Adds a batch of simulations to the action's mean.
  void try_action(ActionValue& tried, const Situation& situation, Stream stream, Effort& effort) {
    const ConstColumns action = repeated({&tried.action, 1});
    const Columns states = states_.view();
    const Columns histories = histories_.view();
    const Columns seen = observations_.view();
    std::array<float, kLanes> rewards{};
    std::array<Cell, kLanes> ended{};
    situation.belief.sample(states, kLanes, {stream.child(0)});
    model_->step({states, action, states, seen, {rewards.data(), kLanes, 1}, ended.data()}, kLanes,
                 {stream.child(1)});
    copy_lanes(repeated(situation.history), histories, kLanes);
    model_->remember(histories, model_->known(states, histories).visible, action, seen, kLanes);

    std::array<Cell, kLanes> steps_left{};
    std::array<float, kLanes> returns{};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      steps_left[lane] = ended[lane] != 0 ? 0 : std::min(depth_, situation.steps_left) - 1;
    }
    const RolloutBatch rest{states, histories, steps_left.data(), {returns.data(), kLanes, 1}};
    effort.model_steps += kLanes + model_->rollout(policy_, rest, kLanes, {stream.child(2)});
    effort.simulations += kLanes;

    const double total =
        std::reduce(rewards.begin(), rewards.end(), 0.0) +
        (model_->info().discount * std::reduce(returns.begin(), returns.end(), 0.0));
    tried.visits += kLanes;
    tried.value += (total - (kLanes * tried.value)) / static_cast<double>(tried.visits);
  }

  const Model* model_;
  PolicyId policy_;
  int depth_;
  Buffer states_;
  Buffer histories_;
  Buffer observations_;
};

const Registered<SolverEntry> kFlatSearch({
    .about =
        {.name = "flat-search",
         .summary = "Rollouts from each legal action, with no tree",
         // tuned() gives 'fogbench tune' the range to search.
         .options = {integer_option("depth", 20, 1, 1000, "Steps in a simulation").tuned(2, 60)}},
    .needs = {.discrete_actions = true, .one_objective = true},
    .make =
        [](const Model& model, Options& options, int /*threads*/) {
          return std::make_unique<FlatSearch>(model,
                                              static_cast<int>(options.get<std::int64_t>("depth")));
        },
});

}  // namespace
