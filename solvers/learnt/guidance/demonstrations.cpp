// `learn gammazero`: a graph network learns a planner's actions, and the value of its play, on
// small instances of a domain (Mangannavar and Tadepalli, 2025).

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/random/uniform_int_distribution.hpp>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/learnt/guidance/graph.hpp"
#include "fogbench/solvers/learnt/guidance/training.hpp"
#include "fogbench/solvers/online/widening/settings.hpp"
#include "fogbench/solvers/teacher.hpp"

namespace fogbench::learnt {
namespace {

// Instances of a domain, with some of its integer options drawn between a least value and its own.
class Instances {
 public:
  // `least` is such as "size:5/rocks:3".
  Instances(const Domain& largest, std::string least) : largest_(largest) {
    std::ranges::replace(least, ':', '=');
    std::ranges::replace(least, '/', ',');
    least_ = Options("least", largest.about().options, least);
    for (const auto& [name, value] : largest.options().values()) {
      const auto* const most = std::get_if<std::int64_t>(&value);
      if (least_.given(name) && (most == nullptr || least_.get<std::int64_t>(name) > *most)) {
        throw UsageError(
            fmt::format("least: {} must be an integer, and no more than the domain's {}", name,
                        to_string(value)));
      }
    }
    varies_ = !least.empty();
  }

  std::shared_ptr<const Model> model(std::uint64_t seed, std::uint64_t episode) {
    if (!varies_) return largest_.model(seed, episode);
    StreamEngine engine(Stream::for_episode(seed, Purpose::kLayout, ~episode));
    std::vector<std::string> settings;
    for (const auto& [name, value] : largest_.options().values()) {
      OptionValue drawn = value;
      if (least_.given(name)) {
        drawn = boost::random::uniform_int_distribution<std::int64_t>(
            least_.get<std::int64_t>(name), std::get<std::int64_t>(value))(engine);
      } else if (!largest_.options().given(name)) {
        continue;
      }
      settings.push_back(name + "=" + to_string(drawn));
    }
    return Domain(fmt::format("{}:{}", largest_.about().name, fmt::join(settings, ",")))
        .model(seed, episode);
  }

 private:
  Domain largest_;
  Options least_;
  bool varies_ = false;
};

class Demonstrations final : public ExampleSource {
 public:
  Demonstrations(const Domain& domain, const Brain& brain, const Options& options,
                 std::uint64_t seed)
      : brain_(&brain),
        instances_(domain, options.get<std::string>("least")),
        teacher_(options),
        lambda_(static_cast<float>(options.get<double>("lambda"))),
        slips_(options.get<double>("slips")),
        seed_(seed) {}

  Harvest play(std::uint64_t first, std::uint64_t end, const Spend& spend) override {
    Harvest harvest;
    for (std::uint64_t index = first; index < end; ++index) {
      const std::shared_ptr<const Model> model = instances_.model(seed_, index);
      Episode episode = teacher_.start(model, seed_, index);
      ExampleMaker make_example(*model, *brain_);
      std::vector<Example> examples;
      while (!episode.over()) {
        const World& world = episode.world();
        const Stream stream = world.bystander_stream();
        Decision decision = episode.decide();
        // A teacher that does not search is charged too, or a counted budget would never end.
        decision.effort += {.simulations = 1, .model_steps = 1};
        if (!spend(decision.effort)) return harvest;
        Example& example =
            examples.emplace_back(make_example(teacher_.belief(), world, stream.child(0)));
        example.policy.at(decision.action.front()) = 1;
        if (stream.child(1).unit() < slips_) {
          model->act(kLegalPolicy, {repeated(world.visible()), repeated(world.history())},
                     single(decision.action), 1, {stream.child(2)});
        } else {
          example.lambda = lambda_;
        }
        episode.act(decision.action);
        example.reward = world.rewards().front();
      }
      estimate(examples);
      harvest.add(examples, episode.result(), model->info().discount);
    }
    return harvest;
  }

 private:
  // By the network, as a planner's own values are bounds, or are lowered by its exploring.
  void estimate(std::vector<Example>& examples) const {
    Graphs beliefs;
    for (const Example& example : examples) append(example.belief, beliefs);
    Appraisal appraisal;
    brain_->appraise(beliefs, examples.front().policy.size(), appraisal);
    for (std::size_t step = 0; step < examples.size(); ++step) {
      examples[step].value = appraisal.values[step];
    }
  }

  const Brain* brain_;
  Instances instances_;
  Teacher teacher_;
  float lambda_;
  double slips_;
  std::uint64_t seed_;
};

Learnt learn_gammazero(Domain& domain, Options& options, const LearnSetup& setup) {
  return train(kGammaZero, *domain.model(setup.seed), options, setup,
               [&](const Brain& brain, std::uint64_t seed) {
                 return std::make_unique<Demonstrations>(domain, brain, options, seed);
               });
}

std::vector<OptionSpec> gammazero_options() {
  std::vector<OptionSpec> specs = Teacher::options();
  specs.insert(
      specs.end(),
      {text_option("least", "",
                   "Such as size:5/rocks:3: each episode draws these options of the domain, from "
                   "here up to its own"),
       real_option("slips", 0.1, 0, 1, "The chance of a random action in place of the teacher's"),
       real_option("lambda", 0.7, 0.01, 1,
                   "The value's target, from the network's own value near 0 to the return at 1"),
       integer_option("particles", Auto(), 2, BeliefSettings::kMostParticles,
                      "Particles in each belief; auto is 256")});
  return with_training_options(specs);
}

const Registered<MethodEntry> kGammaZeroMethod({
    .about = {.name = std::string(kGammaZero),
              .summary = "A graph network for every size of a domain, from a planner's play",
              .options = gammazero_options()},
    .solver = std::string(kGammaZero),
    .learn = learn_gammazero,
    .iterative = true,
});

}  // namespace
}  // namespace fogbench::learnt
