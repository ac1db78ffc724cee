// A domain and a solver that make, on request, each mistake that 'fogbench check' should find.

#include <cstdlib>
#include <thread>

#include "fogbench/domains/rules_model.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

struct Coin {
  std::string mistake;

  struct State {
    int heads;
  };

  [[nodiscard]] Facts facts() const {
    return {.discount = mistake == "discount" ? 95 : 0.95,
            .action_count = 2,
            .observation_count = mistake == "observation" ? 1 : 2,
            .rewards = RewardRange{0, mistake == "reward" ? 0.5 : 1}};
  }

  static State initial(Draws<>& draw) { return {draw.choice(2)}; }

  Outcome<> step(State& state, int action, Draws<>& draw) const {
    if (mistake == "crash") std::abort();
    if (mistake == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
    if (mistake == "rand") state.heads = std::rand() % 2;
    return {draw.bernoulli(0.8) ? state.heads : 1 - state.heads,
            action == state.heads ? 1.0F : 0.0F, false};
  }

  [[nodiscard]] float log_likelihood(const State& state, int /*action*/, int seen) const {
    const float truth = mistake == "likelihood" ? 0.95F : 0.8F;
    return std::log(seen == state.heads ? truth : 1 - truth);
  }
};

class Guesser final : public Solver {
 public:
  Guesser(const Model& model, std::string mistake) : model_(&model), mistake_(std::move(mistake)) {}

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    if (mistake_ == "rand") stream = Stream(std::rand());
    if (mistake_ == "late" && !budget.counted()) {
      std::this_thread::sleep_for(std::chrono::duration<double>(2 * budget.amount));
    }
    Decision decision{.action = Row(model_->info().actions.width)};
    if (mistake_ == "illegal") return decision;
    model_->act(kLegalPolicy, {repeated(situation.visible), repeated(situation.history)},
                single(decision.action), 1, {stream});
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return true; }

 private:
  const Model* model_;
  std::string mistake_;
};

const OptionSpec kMistake = text_option("mistake", "none", "What it gets wrong");

const Registered<DomainEntry> kCoin({
    .about = {.name = "coin", .summary = "Guess a coin", .options = {kMistake}},
    .make = [](Options& options,
               Stream /*layout*/) { return make_model(Coin{options.get<std::string>("mistake")}); },
});

const Registered<SolverEntry> kGuesser({
    .about = {.name = "guesser", .summary = "Acts at random", .options = {kMistake}},
    .needs = {.one_objective = true},
    .belief = "particles:count=1",
    .make =
        [](const Model& model, Options& options, int /*threads*/) {
          return std::make_unique<Guesser>(model, options.get<std::string>("mistake"));
        },
});

}  // namespace
}  // namespace fogbench
