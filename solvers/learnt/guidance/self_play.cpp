// `learn betazero`: policy iteration (Moss and others, 2024). The guided search plays, and the
// network learns its root policies and values.

#include <boost/random/discrete_distribution.hpp>
#include <deque>

#include "fogbench/solvers/belief/particles.hpp"
#include "fogbench/solvers/learnt/guidance/guided_search.hpp"
#include "fogbench/solvers/learnt/guidance/training.hpp"
#include "fogbench/solvers/learnt/trained_solver.hpp"

namespace fogbench::learnt {
namespace {

// The solver's options that training sets too.
constexpr std::array kSearchOptions = {"particles", "outcomes", "exploration",
                                       "spread",    "z_q",      "z_n"};

GuidedSettings search_settings(const Model& model, Options& options) {
  constexpr std::int64_t kWave = 4;
  const auto pass = [](const Options& from, Options& to) {
    for (const auto& [name, value] : from.values()) {
      if (std::ranges::contains(kSearchOptions, name)) to.prefer(name, value);
    }
  };
  Options search(kBetaZero, GuidedSettings::options(), "memory=64");
  search.prefer("batch", kWave);
  pass(options, search);
  GuidedSettings settings = GuidedSettings::from(search, model, 1, true);
  pass(search, options);
  return settings;
}

// Its episodes' searches advance in step, a wave at a time, so that the network sees the leaves of
// all of them at once.
class SelfPlay final : public ExampleSource {
 public:
  SelfPlay(const Model& model, const Brain& brain, Options& options, std::uint64_t seed)
      : model_(&model),
        settings_(search_settings(model, options)),
        budget_{Budget::Kind::kSimulations,
                static_cast<double>(options.get<std::int64_t>("simulations"))},
        lambda_(static_cast<float>(options.get<double>("lambda"))),
        detours_(options.get<double>("detours")),
        seed_(seed),
        make_example_(model, brain) {
    constexpr std::size_t kLanes = 16;
    const MakeGuide shared = [guide = brain.guide(model)] { return guide; };
    const FilterSettings filter{.count = BeliefSettings::kMostParticles};
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      lanes_.emplace_back(make_guided_search(model, settings_, shared),
                          std::make_unique<ParticleBelief>(model, filter, 1));
    }
  }

  Harvest play(std::uint64_t first, std::uint64_t end, const Spend& spend) override {
    Harvest harvest;
    for (Lane& lane : lanes_) lane.episode.reset();
    for (std::vector<Lane*> playing;; playing.clear()) {
      for (Lane& lane : lanes_) {
        if (!lane.episode && first < end) start_episode(lane, first++);
        if (!lane.episode) continue;
        begin_decision(lane);
        playing.push_back(&lane);
      }
      for (bool going = true; std::exchange(going, false);) {
        for (Lane* const lane : playing) going = lane->search->advance() || going;
      }
      Effort effort;
      for (Lane* const lane : playing) {
        const Decision decision = lane->search->finish();
        effort += decision.effort;
        act(*lane, decision);
        if (!lane->episode->over()) continue;
        harvest.add(lane->examples, lane->episode->result(), model_->info().discount);
        lane->episode.reset();
      }
      if (playing.empty() || !spend(effort)) return harvest;
    }
  }

 private:
  struct Lane {
    std::unique_ptr<PacedSearch> search;
    std::unique_ptr<Belief> belief;
    std::optional<Episode> episode = {};
    std::optional<Situation> situation = {};
    Stream stream{0};
    std::vector<Example> examples = {};
    Cell detour = 0;  // An action, and how many more times it is to be taken.
    int detour_steps = 0;
  };

  void start_episode(Lane& lane, std::uint64_t index) const {
    lane.episode.emplace(*model_, *lane.search, *lane.belief,
                         EpisodeSetup{seed_, index, model_->info().horizon, budget_});
    lane.stream = Stream::for_episode(seed_, Purpose::kSolver, index);
    lane.examples.clear();
    lane.detour_steps = 0;
  }

  void begin_decision(Lane& lane) const {
    const World& world = lane.episode->world();
    // The network is not told the time, so the search is not told of the episode's cap.
    lane.situation.emplace(*lane.belief, world.visible(), world.history(), kMaxHorizon);
    lane.stream = lane.stream.child(0);
    lane.search->begin(*lane.situation, budget_, lane.stream.child(1));
  }

  void act(Lane& lane, const Decision& decision) {
    Example& example = lane.examples.emplace_back(
        make_example_(*lane.belief, lane.episode->world(), lane.stream.child(2)));
    const std::vector<double> chances = settings_.root_policy.chances(decision.root);
    for (std::size_t index = 0; index < chances.size(); ++index) {
      example.policy[decision.root[index].action] = static_cast<float>(chances[index]);
      example.value += static_cast<float>(chances[index] * decision.root[index].value);
    }
    StreamEngine engine(lane.stream.child(3));
    Cell action = decision.root[boost::random::discrete_distribution<>(chances)(engine)].action;
    if (takes_detour(lane, example, lane.stream.child(4))) {
      action = lane.detour;
    } else {
      example.lambda = lambda_;
    }
    lane.episode->act({&action, 1});
    example.reward = lane.episode->world().rewards().front();
  }

  // One random action, held for a random time, reaches places that dithering never would (Dabney,
  // Ostrovski and Barreto, 2021). A time of n or more has the chance 1/n.
  bool takes_detour(Lane& lane, const Example& example, Stream stream) const {
    if (lane.detour_steps == 0 && stream.child(0).unit() < detours_) {
      const Situation& situation = *lane.situation;
      model_->act(kLegalPolicy, {repeated(situation.visible), repeated(situation.history)},
                  {&lane.detour, 1, 1}, 1, {stream.child(1)});
      lane.detour_steps = static_cast<int>(1 / std::max(stream.child(2).unit(), 1.0 / 16));
    }
    if (example.policy[lane.detour] < 0) lane.detour_steps = 0;
    return lane.detour_steps > 0 && lane.detour_steps-- > 0;
  }

  const Model* model_;
  GuidedSettings settings_;
  Budget budget_;  // Of each decision.
  float lambda_;
  double detours_;
  std::uint64_t seed_;
  ExampleMaker make_example_;
  std::deque<Lane> lanes_;
};

Learnt learn_betazero(Domain& domain, Options& options, const LearnSetup& setup) {
  const std::shared_ptr<const Model> model = only_model(domain, kBetaZero);
  return train(kBetaZero, *model, options, setup, [&](const Brain& brain, std::uint64_t seed) {
    return std::make_unique<SelfPlay>(*model, brain, options, seed);
  });
}

std::vector<OptionSpec> betazero_options() {
  std::vector<OptionSpec> specs = with_training_options(
      {integer_option("simulations", 32, 2, 4096, "Simulations in each decision"),
       real_option("lambda", 0.7, 0, 1,
                   "The value's target, from the search's own value at 0 to the return at 1"),
       real_option("detours", 0.03, 0, 1, "The chance of taking up a random action for a while"),
       transfer_option()});
  for (OptionSpec spec : GuidedSettings::options()) {
    // A search that trusts a young policy never tries what would correct it.
    if (spec.name == "exploration") spec.fallback = 4.0;
    if (spec.name == "spread") spec.fallback = 0.7;
    if (std::ranges::contains(kSearchOptions, spec.name)) specs.push_back(spec);
  }
  return specs;
}

const Registered<MethodEntry> kBetaZeroMethod({
    .about = {.name = std::string(kBetaZero),
              .summary = "A policy and a value over beliefs, by policy iteration with tree search",
              .options = betazero_options()},
    .solver = std::string(kBetaZero),
    .learn = learn_betazero,
    .iterative = true,
});

}  // namespace
}  // namespace fogbench::learnt
