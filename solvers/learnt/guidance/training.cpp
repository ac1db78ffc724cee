#include "fogbench/solvers/learnt/guidance/training.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>

#include "fogbench/kernels/memory.hpp"
#include "fogbench/solvers/learnt/course.hpp"
#include "fogbench/solvers/learnt/guidance/graph.hpp"

namespace fogbench::learnt {
namespace {

Brain first_brain(std::string_view method, const Model& model, Options& options,
                  const LearnSetup& setup) {
  if (setup.resume.empty()) return Brain::untrained(method, model, options, setup.seed);
  const WeightsFile file(setup.resume, method);
  Brain brain = Brain::load(file, method, model, options);
  require_kept(file, options, "width", static_cast<std::int64_t>(brain.width));
  return brain;
}

double bytes_of_example(const Model& model, const Brain& brain) {
  Buffer states(model.info().state_width, brain.particles);
  model.initial(states.view(), brain.particles, {});
  Graphs one;
  brain.reader(model)(states.view(), repeated(Row(model.info().history_width)), one);
  const std::size_t reals = one.globals.size() + one.nodes.size() + model.info().actions.count;
  const std::size_t indices = (3 * one.owners.size()) + (2 * one.senders.size());
  return static_cast<double>(sizeof(Example) + (reals * sizeof(float)) +
                             (indices * sizeof(std::int64_t)));
}

class Training {
 public:
  Training(std::string_view method, const Model& model, Options& options, const LearnSetup& setup,
           const MakeSource& make_source)
      : options_(&options),
        stream_(setup.seed),
        brain_(first_brain(method, model, options, setup)),
        course_(setup, options, brain_.curves),
        episodes_(options.get<std::int64_t>("episodes")),
        window_(options.get<std::int64_t>("window")),
        minibatch_(options.resolve<std::int64_t>("minibatch", brain_.summary ? 256 : 128)),
        team_(static_cast<int>(std::min<std::uint64_t>(setup.threads, episodes_))) {
    require_memory(static_cast<double>(window_ + (episodes_ * model.info().horizon)) *
                       bytes_of_example(model, brain_),
                   "the examples of this `window` and these `episodes`");
    for (int thread = 0; thread < team_.size(); ++thread) {
      sources_.push_back(make_source(brain_, stream_.bits()));
    }
  }

  Learnt run() {
    return course_.run([&] { iterate(); }, [&] { return brain_.bytes(); });
  }

 private:
  void iterate() {
    const std::uint64_t first = brain_.curves.size() << 20;
    const auto start_of = [&](std::size_t source) {
      return first + (episodes_ * source / sources_.size());
    };
    std::vector<Harvest> harvests(sources_.size());
    team_.run(sources_.size(), [&](std::size_t source, int /*member*/) {
      harvests[source] = sources_[source]->play(start_of(source), start_of(source + 1),
                                                std::bind_front(&Course::spend, &course_));
    });
    double total_return = 0;
    std::uint64_t played = 0;
    std::size_t fresh = 0;
    for (Harvest& harvest : harvests) {
      total_return += harvest.total_return;
      played += harvest.episodes;
      fresh += harvest.examples.size();
      std::ranges::move(harvest.examples, std::back_inserter(examples_));
    }
    // If play was cut short its episodes are dropped, as they would be the short ones.
    if (played < episodes_) return;
    while (examples_.size() > std::max(window_, fresh)) examples_.pop_front();
    rescale_values();
    fit(fresh);
    course_.record(played, total_return / static_cast<double>(played));
  }

  // Moves the scale of values toward that of the examples, ever less, as the network must keep up.
  void rescale_values() {
    double sum = 0;
    double squares = 0;
    for (const Example& example : examples_) {
      sum += example.value;
      squares += double{example.value} * example.value;
    }
    const auto count = static_cast<double>(examples_.size());
    const double mean = sum / count;
    const double deviation = std::sqrt(std::max((squares / count) - (mean * mean), 1e-12));
    const float pull = std::max(1 / static_cast<float>(brain_.curves.size() + 1), 0.02F);
    brain_.value_mean = std::lerp(brain_.value_mean, static_cast<float>(mean), pull);
    brain_.value_deviation = std::lerp(brain_.value_deviation, static_cast<float>(deviation), pull);
  }

  // The rate falls to a twentieth as the budget is spent.
  void fit(std::size_t fresh) {
    constexpr double kLongestSlope = 4;
    constexpr std::size_t kLeastShard = 32;
    const double rate = options_->get<double>("rate") * (1 - (0.95 * course_.spent()));
    const double steps = options_->get<double>("reuse") * static_cast<double>(fresh) /
                         static_cast<double>(minibatch_);
    const auto shards = std::clamp<std::size_t>(minibatch_ / kLeastShard, 1, team_.size());
    for (int step = 0; step < steps && (step == 0 || course_.spend()); ++step) {
      const Stream stream = stream_.child(brain_.curves.size()).child(step);
      const auto gradient = [&](std::size_t shard) {
        return brain_.network->gradient(draw_lessons(minibatch_ / shards, stream.child(shard)),
                                        options_->get<double>("value_weight"));
      };
      course_.descend(*brain_.network, team_, shards, gradient, rate, kLongestSlope);
    }
  }

  [[nodiscard]] Lessons draw_lessons(std::size_t count, Stream stream) const {
    std::vector<const Example*> drawn(count);
    std::size_t actions = 0;
    for (std::size_t row = 0; row < count; ++row) {
      drawn[row] = &examples_[stream.child(row).bits() % examples_.size()];
      actions = std::max(actions, drawn[row]->policy.size());
    }
    Lessons lessons{.beliefs = {}, .policies = std::vector(count * actions, -1.0F), .values = {}};
    for (const Example* const example : drawn) {
      std::ranges::copy(example->policy, &lessons.policies[lessons.values.size() * actions]);
      append(example->belief, lessons.beliefs);
      lessons.values.push_back((example->value - brain_.value_mean) / brain_.value_deviation);
    }
    return lessons;
  }

  const Options* options_;
  Stream stream_;
  Brain brain_;
  Course course_;
  std::uint64_t episodes_;  // In an iteration.
  std::size_t window_;
  std::size_t minibatch_;
  Team team_;
  std::vector<std::unique_ptr<ExampleSource>> sources_;
  std::deque<Example> examples_;
};

}  // namespace

std::vector<OptionSpec> with_training_options(std::vector<OptionSpec> own) {
  own.insert(
      own.end(),
      {integer_option("episodes", 32, 1, 100'000, "Episodes in an iteration"),
       integer_option("width", Auto(), 1, Brain::kWidest,
                      "Units in a layer; auto is 32 over a graph, 64 for up to 8 inputs, or 128"),
       integer_option("window", 32768, 1, 100'000'000, "The latest decisions that are learnt from"),
       real_option("reuse", 8.0, 0.01, 1000, "How often each is learnt from, on average"),
       integer_option("minibatch", Auto(), 1, 16384,
                      "Decisions in a step; auto is 256, or 128 graphs"),
       real_option("rate", 0.002, 1e-7, 0.1, "Adam's first step size, which falls to a twentieth"),
       real_option("value_weight", 1.0, 0, 1000, "Of the value's loss, against the policy's"),
       Course::checkpoint_option()});
  return own;
}

Learnt train(std::string_view method, const Model& model, Options& options, const LearnSetup& setup,
             const MakeSource& make_source) {
  return Training(method, model, options, setup, make_source).run();
}

}  // namespace fogbench::learnt
