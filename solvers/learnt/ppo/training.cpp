// `learn ppo`: proximal policy optimisation (Schulman and others, 2017) with a recurrent network.
// Its two critics learn λ-returns of two λs. Where the memory misses something they disagree, and
// that discrepancy is part of the loss (Allen, Kirtland, Tao and others, 2024).

#include <cmath>
#include <deque>

#include "fogbench/kernels/memory.hpp"
#include "fogbench/solvers/learnt/course.hpp"
#include "fogbench/solvers/learnt/ppo/runner.hpp"
#include "fogbench/solvers/learnt/trained_solver.hpp"

namespace fogbench::learnt {
namespace {

constexpr std::size_t kMinibatches = 4;
constexpr int kUpdatesInIteration = 8;

Agent first_agent(const Model& model, Options& options, const LearnSetup& setup) {
  if (setup.resume.empty()) {
    options.resolve<std::string>("agent", "discrepancy");
    options.resolve<std::int64_t>("width", 64);
    return Agent::untrained(model, options, setup.seed);
  }
  const WeightsFile file(setup.resume, kPpo);
  Agent agent = Agent::load(file, model, options);
  const char* const one_critic = agent.shape.recurrent ? "recurrent" : "memoryless";
  require_kept(file, options, "agent", agent.shape.critics > 1 ? "discrepancy" : one_critic);
  require_kept(file, options, "width", static_cast<std::int64_t>(agent.shape.width));
  return agent;
}

class PpoTraining {
 public:
  PpoTraining(const Model& model, Options& options, const LearnSetup& setup)
      : options_(&options),
        agent_(first_agent(model, options, setup)),
        course_(setup, options, agent_.curves),
        team_(setup.threads) {
    const auto real = [&](const char* name) {
      return static_cast<float>(options.get<double>(name));
    };
    const std::size_t shards = kMinibatches * team_.size();
    const Runner::Settings settings{
        .minibatches = kMinibatches,
        .lanes_each = (options.get<std::int64_t>("lanes") + shards - 1) / shards,
        .steps = static_cast<std::size_t>(options.get<std::int64_t>("steps")),
        .discount = static_cast<float>(options.resolve("discount", model.info().discount)),
        .lambdas = {real("lambda"), real("lambda2")}};
    // A gradient keeps about thirty rows of units for each step of its minibatch.
    const std::size_t row =
        agent_.shape.inputs + (4 * agent_.shape.actions) + (8 * agent_.shape.width);
    require_memory(
        static_cast<double>(shards * settings.lanes_each * settings.steps * row * sizeof(float)),
        "a stretch of these `lanes` and `steps`");
    // Training never meets the worlds of a study.
    const Stream stream = Stream(~setup.seed).child(agent_.curves.size());
    for (int thread = 0; thread < team_.size(); ++thread) {
      runners_.emplace_back(model, agent_, settings, stream.child(thread));
    }
  }

  Learnt run() {
    return course_.run([&] { iterate(); }, [&] { return agent_.bytes(); });
  }

 private:
  void iterate() {
    Runner::Totals totals;
    // A point of the curve needs an episode to have ended.
    for (int update = 0; update < kUpdatesInIteration || totals.episodes == 0; ++update) {
      const bool goes_on = play(totals);
      if (!goes_on) break;
      fit();
    }
    if (totals.episodes == 0 || updates_ == 0) return;
    course_.record(std::llround(totals.episodes), totals.returns / totals.episodes);
  }

  bool play(Runner::Totals& totals) {
    team_.run(runners_.size(), [&](std::size_t index, int /*member*/) { runners_[index].play(); });
    double squares = 0;
    double steps = 0;
    for (Runner& runner : runners_) {
      const Runner::Totals own = runner.take_totals();
      totals.returns += own.returns;
      totals.episodes += own.episodes;
      squares += own.squares;
      steps += own.steps;
    }
    // A running root mean square, which settles as training goes on.
    const auto before = static_cast<double>(kUpdatesInIteration * agent_.curves.size());
    const double share = 1 / (std::max(before, updates_) + 1);
    agent_.return_scale = static_cast<float>(
        std::sqrt(std::lerp(std::pow(agent_.return_scale, 2), (squares / steps) + 1e-8, share)));
    for (Runner& runner : runners_) runner.assess();
    const auto count = static_cast<std::uint64_t>(steps);
    return course_.spend({.simulations = count, .model_steps = count});
  }

  // The step size and the bonus for entropy both fall to 0 as the budget is spent.
  void fit() {
    constexpr double kLongestSlope = 0.5;
    const double left = std::max(1 - course_.spent(), 0.01);
    const ActorCritic::Weighting weighting{options_->get<double>("entropy") * left,
                                           options_->get<double>("beta")};
    for (std::size_t step = 0; step < kMinibatches * options_->get<std::int64_t>("epochs");
         ++step) {
      const auto gradient = [&](std::size_t shard) {
        return agent_.network->gradient(runners_[shard].minibatch(step % kMinibatches), weighting);
      };
      course_.descend(*agent_.network, team_, runners_.size(), gradient,
                      options_->get<double>("rate") * left, kLongestSlope);
    }
    ++updates_;
  }

  const Options* options_;
  Agent agent_;
  Course course_;
  Team team_;
  std::deque<Runner> runners_;
  double updates_ = 0;
};

const Registered<MethodEntry> kMethod({
    .about =
        {.name = std::string(kPpo),
         .summary = "A recurrent policy, by proximal policy optimisation with the λ-discrepancy",
         .options =
             {choice_option("agent", Auto(), {"discrepancy", "recurrent", "memoryless"},
                            "Two critics and their discrepancy, which is auto; one critic; or one "
                            "critic and no memory"),
              integer_option("width", Auto(), 1, Agent::kWidest, "Units in a layer; auto is 64"),
              integer_option("lanes", 128, 1, 65536, "Episodes played at once"),
              integer_option("steps", 32, 1, 4096,
                             "Steps of each between updates, and as far back as gradients go"),
              integer_option("epochs", 1, 1, 100, "Passes over them, in four minibatches each"),
              real_option("rate", 0.004, 1e-7, 0.1, "Adam's first step size, which falls to 0"),
              real_option("entropy", 0.4, 0, 100, "The first bonus for entropy, which falls to 0"),
              real_option("discount", Auto(), 0, 1, "In training; auto is the domain's"),
              real_option("lambda", 0.7, 0, 1, "Of the critic that trains the actor"),
              real_option("lambda2", 0.95, 0, 1, "Of the second critic"),
              real_option("beta", 0.25, 0, 1, "The discrepancy's share of the value loss"),
              Course::checkpoint_option(), transfer_option()}},
    .solver = std::string(kPpo),
    .learn =
        [](Domain& domain, Options& options, const LearnSetup& setup) {
          return PpoTraining(*only_model(domain, kPpo), options, setup).run();
        },
    .iterative = true,
});

}  // namespace
}  // namespace fogbench::learnt
