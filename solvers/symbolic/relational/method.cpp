// `learn relational`: cross-entropy search for a list of rules, which grow toward pre-goals
// (Sarjant, 2010). It plays with the state in view, and scores a policy by its total reward.

#include <fmt/format.h>

#include <numeric>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/learn_meter.hpp"
#include "fogbench/solvers/symbolic/relational/policy_model.hpp"
#include "fogbench/solvers/symbolic/relational/slots.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

constexpr std::size_t kManyEpisodes = 1024;
const std::vector<std::string> kSoftnessNames = {"off", "optimistic", "neutral"};

PreGoals::Settings pregoal_settings(const Model& model, Options& options) {
  const auto soft = std::ranges::find(kSoftnessNames, options.get<std::string>("soft"));
  return {
      .examined = options.get<std::string>("examined") == "on",
      .softness = static_cast<Softness>(soft - kSoftnessNames.begin()),
      .omit = options.get<double>("omit"),
      .horizon = static_cast<int>(options.resolve<std::int64_t>("horizon", model.info().horizon))};
}

class PolicySearch {
 public:
  PolicySearch(Domain& domain, Options& options, const LearnSetup& setup)
      : domain_(&domain),
        options_(&options),
        stream_(~setup.seed),
        model_(domain.model(stream_.bits())),
        vocabulary_(relations_of(*model_).vocabulary()),
        meter_(setup, "5min"),
        team_(setup.threads),
        pregoals_(vocabulary_, pregoal_settings(*model_, options)),
        slots_(vocabulary_) {
    const bool taught =
        options.resolve<std::string>("teacher", vocabulary_.teacher.empty() ? "off" : "on") == "on";
    if (!taught) return;
    if (vocabulary_.teacher.empty()) throw UsageError("this domain has no teacher");
    constexpr int kLessons = 20;
    const std::vector<Rule> teacher =
        read_policy({"the domain's teacher", vocabulary_.teacher}, vocabulary_);
    for (int lesson = 0; lesson < kLessons; ++lesson)
      pregoals_.watch(*model_, teacher, next_stream());
  }

  Learnt run() {
    const std::int64_t generations = option("generations");
    std::vector<Sample> finalists;
    std::vector<double> curve;
    while (std::ssize(curve) < generations && (curve.empty() || !meter_.over())) {
      model_ = domain_->model(stream_.bits(), curve.size());
      curve.push_back(generation(finalists));
      meter_.set_status(
          fmt::format("{} generations, mean score {:.4g}", curve.size(), curve.back()),
          static_cast<double>(curve.size()) / static_cast<double>(generations));
    }
    const std::string_view stop_reason = meter_.stop_reason();
    const Sample best = polished(std::move(finalists));

    Learnt learnt{fmt::format("# A policy for {}. Later rules break the ties of earlier ones.\n",
                              vocabulary_.task),
                  stop_reason,
                  {},
                  {{"rule"}}};
    std::vector<std::string> texts;
    for (const Rule& rule : best.rules) {
      learnt.saved += texts.emplace_back(to_text(rule, vocabulary_)) + '\n';
      learnt.table.push_back({texts.back()});
    }
    learnt.figures = {{"score", best.score},
                      {"generations", std::ssize(curve)},
                      {"slots", static_cast<std::int64_t>(slots_.size())},
                      {"rules", texts},
                      {"pregoals", pregoal_texts()},
                      {"curve_score", curve}};
    return learnt;
  }

 private:
  [[nodiscard]] std::int64_t option(const char* name) const {
    return options_->get<std::int64_t>(name);
  }
  Stream next_stream() { return stream_.child(streams_++); }

  // Gives the mean score, and leaves the best policy and the likeliest among the finalists.
  double generation(std::vector<Sample>& finalists) {
    constexpr std::size_t kWatched = 5;
    constexpr std::size_t kLanesInPart = 4096;
    constexpr std::size_t kMostFinalists = 32;
    slots_.mutate(pregoals_);
    std::vector<Sample> samples(option("policies"));
    for (Sample& sample : samples) sample = slots_.draw(next_stream());
    // In parts, so that a large generation can be cut short.
    const Stream stream = next_stream();
    const std::size_t part =
        std::max<std::size_t>(kLanesInPart * team_.size() / option("episodes"), 1);
    std::size_t scored = 0;
    do {
      const std::size_t size = std::min(part, samples.size() - scored);
      score(std::span(samples).subspan(std::exchange(scored, scored + size), size),
            option("episodes"), stream);
    } while (scored < samples.size() && meter_.spend());
    samples.resize(scored);
    std::ranges::stable_sort(samples, std::greater(), &Sample::score);

    std::span elite = std::span(samples).first(std::max<std::size_t>(samples.size() / 20, 1));
    for (const Sample& sample : elite.first(std::min(kWatched, elite.size()))) {
      pregoals_.watch(*model_, sample.rules, next_stream());
    }
    while (!elite.empty() && elite.back().score == samples.back().score)
      elite = elite.first(elite.size() - 1);
    slots_.update(elite);
    finalists.insert(finalists.begin(), {slots_.mode(), samples.front()});
    finalists.resize(std::min(finalists.size(), kMostFinalists));
    double sum = 0;
    for (const Sample& sample : samples) sum += sample.score;
    return sum / static_cast<double>(samples.size());
  }

  // All policies meet the same episodes. A task plays those of a few, in lanes.
  void score(std::span<Sample> samples, std::size_t episodes, Stream stream) {
    constexpr std::size_t kLanes = 128;
    const std::size_t each = std::max<std::size_t>(kLanes / episodes, 1);
    team_.run((samples.size() + each - 1) / each, [&](std::size_t task, int /*member*/) {
      const std::span own =
          samples.subspan(task * each, std::min(each, samples.size() - (task * each)));
      const OpenModel open(*model_, 1,
                           [&](Scenes& scenes, std::size_t lane, Cell tag, std::uint32_t luck) {
                             const Verdict verdict = scenes.decide(own[tag].rules, lane, luck);
                             own[tag].fired |= verdict.fired;
                             return verdict.action;
                           });
      const std::size_t lanes = own.size() * episodes;
      Buffer states(open.info().state_width, lanes);
      Buffer histories(open.info().history_width, lanes);
      Row keys(lanes);
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        keys[lane] = static_cast<Cell>(lane % episodes);
        histories.view().at(histories.view().width - 1, lane) = static_cast<Cell>(lane / episodes);
      }
      const Row limits(lanes, option("horizon"));
      std::vector<float> totals(lanes);
      open.initial(states.view(), lanes, {.stream = stream.child(0), .keys = keys.data()});
      const std::uint64_t steps =
          open.rollout(open.policy(kRulesPolicy),
                       {states.view(), histories.view(), limits.data(), {totals.data(), 0, 1}},
                       lanes, {.stream = stream.child(1), .keys = keys.data()});
      for (std::size_t index = 0; index < own.size(); ++index) {
        const std::span returns = std::span(totals).subspan(index * episodes, episodes);
        own[index].score =
            std::accumulate(returns.begin(), returns.end(), 0.0) / static_cast<double>(episodes);
      }
      meter_.spend({.simulations = lanes, .model_steps = steps});
    });
  }

  // By two heats, each on fresh episodes. The first sample is always in the second, and wins ties.
  Sample race(std::vector<Sample> samples) {
    constexpr std::ptrdiff_t kSecondHeat = 6;
    score(samples, kManyEpisodes / 8, next_stream());
    std::ranges::stable_sort(samples.begin() + 1, samples.end(), std::greater(), &Sample::score);
    samples.resize(std::min(std::ssize(samples), kSecondHeat));
    score(samples, kManyEpisodes, next_stream());
    return std::ranges::max(samples, {}, &Sample::score);
  }

  // A generation's few episodes hide small gains, so the best finalist tries each rule at its head.
  Sample polished(std::vector<Sample> finalists) {
    constexpr int kMostAdditions = 3;
    Sample best = race(std::move(finalists));
    for (int round = 0; round < kMostAdditions && !meter_.over(); ++round) {
      std::vector<Sample> longer = {best};
      for (const Rule& rule :
           best.rules.size() < kMostRules ? slots_.all_rules() : std::vector<Rule>()) {
        std::vector<Rule>& rules = longer.emplace_back(best).rules;
        rules.insert(rules.begin(), rule);
      }
      const std::size_t before = best.rules.size();
      best = race(std::move(longer));
      if (best.rules.size() == before) break;
    }
    if (best.rules.empty()) throw UsageError("no rule was learnt; give it more `policies`");
    simplify(best);
    // The episodes that chose it would flatter it.
    score({&best, 1}, kManyEpisodes, next_stream());
    return best;
  }

  // Drops each fact, and then each rule, that the policy does as well without. What is idle in a
  // small problem may do harm in a large one. A rule keeps one fact, so that it still says when it
  // applies.
  void simplify(Sample& best) {
    const Stream stream = next_stream();
    score({&best, 1}, kManyEpisodes, stream);
    const auto try_without = [&](auto list_of, std::size_t index) {
      Sample shorter = best;
      list_of(shorter).erase(list_of(shorter).begin() + static_cast<std::ptrdiff_t>(index));
      if (!meter_.spend()) return;
      score({&shorter, 1}, kManyEpisodes, stream);
      if (shorter.score >= best.score) best = shorter;
    };
    const auto is_truth = [](const Literal& fact) { return fact.lowest == Literal::kLikely; };
    for (std::size_t rule = 0; rule < best.rules.size(); ++rule) {
      const auto body = [rule](Sample& sample) -> auto& { return sample.rules[rule].body; };
      for (std::size_t fact = body(best).size();
           fact-- > 0 && std::ranges::count_if(body(best), is_truth) > 1;) {
        try_without(body, fact);
      }
    }
    for (std::size_t rule = best.rules.size(); rule-- > 0 && best.rules.size() > 1;) {
      try_without(std::mem_fn(&Sample::rules), rule);
    }
  }

  [[nodiscard]] std::vector<std::string> pregoal_texts() const {
    std::vector<std::string> texts;
    for (std::size_t verb = 0; verb < vocabulary_.verbs.size(); ++verb) {
      for (const std::vector<Literal>& facts : pregoals_.of(verb)) {
        texts.push_back(to_text({verb, vocabulary_.verbs[verb].arguments, facts}, vocabulary_));
      }
    }
    return texts;
  }

  Domain* domain_;
  const Options* options_;
  Stream stream_;
  std::uint64_t streams_ = 0;
  std::shared_ptr<const Model> model_;  // Of this generation.
  Vocabulary vocabulary_;
  LearnMeter meter_;
  Team team_;
  PreGoals pregoals_;
  Slots slots_;
};

const Registered<MethodEntry> kRelationalMethod({
    .about = {.name = "relational",
              .summary = "A list of rules over relational facts, by the cross-entropy method",
              .options =
                  {choice_option(
                       "examined", "on", {"on", "off"},
                       "Only the action that was taken gets a pre-goal, not all that rules yield"),
                   choice_option(
                       "teacher", Auto(), {"on", "off"},
                       "First watch 20 episodes of the domain's teacher; auto is on if it has one"),
                   choice_option(
                       "soft", "neutral", kSoftnessNames,
                       "Whether a fact may be absent from some pre-goals, and how it then starts"),
                   real_option("omit", 0.0, 0, 1,
                               "The chance that a true fact is missed in a pre-goal"),
                   integer_option("generations", 20, 1, 100'000, "Rounds of drawing and scoring"),
                   integer_option("policies", 200, 2, 100'000, "Drawn in each"),
                   integer_option("episodes", 16, 1, 10'000, "That score each of them"),
                   integer_option("horizon", Auto(), 1, 100'000,
                                  "Steps in an episode; auto is the domain's")}},
    .solver = "relational",
    .learn = [](Domain& domain, Options& options,
                const LearnSetup& setup) { return PolicySearch(domain, options, setup).run(); },
});

}  // namespace
}  // namespace fogbench::symbolic
