#include "fogbench/solvers/symbolic/macros/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/symbolic/macros/rule_search.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

using Timing = Rule::Timing;

struct Head {
  std::size_t verb = 0;
  Timing timing = Timing::kNow;
};

struct Example {
  const Moment* moment;
  std::optional<Cell> run;  // The last action, if it was a move that a macro might go on with.
};

void keep_good(std::vector<Played>& episodes) {
  double mean = 0;
  for (const Played& episode : episodes) mean += episode.discounted_return;
  mean /= static_cast<double>(episodes.size());
  const double best = std::ranges::max(episodes, {}, &Played::discounted_return).discounted_return;
  std::erase_if(episodes, [&](const Played& episode) {
    return episode.discounted_return < std::min(mean, best);
  });
}

class Learner {
 public:
  Learner(const Model& model, std::vector<Played> episodes, const Options& options)
      : vocabulary_(&model.relations()->vocabulary()),
        subject_(&vocabulary_->verbs[hunches_of(model).subject()]),
        atoms_(atoms_of(model)),
        episodes_(std::move(episodes)),
        options_(&options) {
    if (options.get<std::string>("keep") == "good") keep_good(episodes_);
    take_closing_runs();
    std::uint64_t lasting = 0;  // The actions that make macros.
    for (std::size_t verb = 0; verb < vocabulary_->verbs.size(); ++verb) {
      if (!vocabulary_->verbs[verb].first_action) continue;
      const bool lasts = options.get<std::string>("timing") == "macro" && mostly_moves(verb);
      heads_.push_back({verb, lasts ? Timing::kInitiates : Timing::kNow});
      if (lasts) heads_.push_back({verb, Timing::kContinues});
      if (lasts) lasting |= actions_of(verb);
    }
    for (const Played& episode : episodes_) {
      std::optional<Cell> run;
      for (const Moment& moment : episode.moments) {
        examples_.push_back({&moment, run});
        run = ((lasting >> moment.action) & 1U) != 0 ? std::optional(moment.action) : std::nullopt;
      }
    }
  }

  // All heads share one use of `nearest`, so that they agree on where to go, and a rollout finds it
  // once. Each is tried.
  LearntRules run(int threads, LearnMeter& meter) const {
    const auto aims = std::max<std::size_t>(std::ranges::count(atoms_, 2U, &Atom::size), 1);
    std::vector<LearntRules> parts(aims * heads_.size());
    std::atomic<int> done = 0;
    Team(threads).run(parts.size(), [&](std::size_t index, int /*member*/) {
      parts[index] = learn(heads_[index % heads_.size()], index / heads_.size(), meter);
      const int count = ++done;
      meter.set_status(fmt::format("{} of {} searches done", count, parts.size()),
                       0.5 + (0.5 * count / static_cast<double>(parts.size())));
    });
    std::vector<LearntRules> wholes(aims);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      LearntRules& whole = wholes[index / heads_.size()];
      std::ranges::copy(parts[index].rules, std::back_inserter(whole.rules));
      whole.cost += parts[index].cost;
    }
    LearntRules all = std::ranges::min(wholes, {}, &LearntRules::cost);
    all.examples = examples_.size();
    all.optimal = std::ranges::all_of(parts, &LearntRules::optimal);
    std::ranges::stable_sort(all.rules, std::greater(), [](const LearntRule& learnt) {
      return std::pair(learnt.rule.timing == Timing::kContinues, learnt.precision);
    });
    if (closing_verb_) all.rules.push_back({{*closing_verb_}, 1, 1});
    return all;
  }

 private:
  [[nodiscard]] std::uint64_t actions_of(std::size_t index) const {
    const Verb& verb = vocabulary_->verbs[index];
    return ((std::uint64_t{1} << vocabulary_->tuples(verb.arguments)) - 1) << *verb.first_action;
  }

  [[nodiscard]] bool mostly_moves(std::size_t verb) const {
    int lead = 0;
    for (const Played& episode : episodes_) {
      for (const Moment& moment : episode.moments) {
        if (((actions_of(verb) >> moment.action) & 1U) != 0) lead += moment.moved ? 1 : -1;
      }
    }
    return lead > 0;
  }

  // If most episodes end with a run of one action, that is the way out. It becomes the last rule,
  // with no condition, and its runs teach nothing about when else to take that action.
  void take_closing_runs() {
    for (std::size_t verb = 0; verb < vocabulary_->verbs.size(); ++verb) {
      const std::optional<Cell> action = vocabulary_->verbs[verb].first_action;
      const auto closes = [&](const Played& episode) {
        return episode.reached_terminal && episode.moments.back().action == action;
      };
      if (!vocabulary_->verbs[verb].arguments.empty() ||
          2 * std::ranges::count_if(episodes_, closes) <= std::ssize(episodes_)) {
        continue;
      }
      closing_verb_ = verb;
      for (Played& episode : episodes_) {
        while (!episode.moments.empty() && closes(episode)) episode.moments.pop_back();
      }
      return;
    }
  }

  // Calls visit(moment, objects, required) for each row. A head with no argument has one row for a
  // decision, over all objects; one with an argument has a row for each object.
  template <class Visit>
  void for_each_row(const Head& head, Visit visit) const {
    const bool each_object = !vocabulary_->verbs[head.verb].arguments.empty();
    for (const auto& [moment, run] : examples_) {
      std::uint64_t actions = actions_of(head.verb) & moment->legal;
      if (head.timing == Timing::kContinues) {
        actions &= run ? std::uint64_t{1} << *run : 0;
      } else if (run == moment->action) {
        continue;
      }
      for (; actions != 0; actions &= actions - 1) {
        const auto action = static_cast<Cell>(std::countr_zero(actions));
        visit(*moment, each_object ? std::optional(action) : std::nullopt,
              action == moment->action);
      }
    }
  }

  [[nodiscard]] Task task_of(const Head& head, std::size_t aim) const {
    std::array<std::size_t, 2> rows = {};  // Forbidden, and required.
    for_each_row(
        head, [&](const Moment&, std::optional<Cell>, bool required) { ++rows[required ? 1 : 0]; });
    const bool each_object = !vocabulary_->verbs[head.verb].arguments.empty();
    Task task(atoms_.size(), each_object ? 1 : vocabulary_->tuples(subject_->arguments), rows[1],
              rows[0]);
    rows = {};
    for_each_row(head, [&](const Moment& moment, std::optional<Cell> action, bool required) {
      const std::size_t row = rows[required ? 1 : 0]++;
      for (std::size_t atom = 0; atom < atoms_.size(); ++atom) {
        if (atoms_[atom].size() > 1 && atom != aim) continue;
        std::uint64_t objects = action ? (moment.holds[atom] >> *action) & 1U
                                       : moment.holds[atom] >> *subject_->first_action;
        for (; objects != 0; objects &= objects - 1)
          task.set(atom, std::countr_zero(objects), required, row);
      }
    });
    return task;
  }

  [[nodiscard]] LearntRules learn(const Head& head, std::size_t aim, LearnMeter& meter) const {
    const Task task = task_of(head, aim);
    const auto required = static_cast<double>(task.required());
    if (required == 0) return {};
    // Without a weight, a rare action's best rule is none at all.
    const double balance = static_cast<double>(task.forbidden()) / required;
    const FoundRules found = search_rules(
        task, {.atoms_each = static_cast<std::size_t>(options_->get<std::int64_t>("conditions")),
               .rules = static_cast<std::size_t>(options_->get<std::int64_t>("rules")),
               .weight = std::max<std::int64_t>(
                   std::llround(std::pow(balance, options_->get<double>("balance"))), 1),
               .goes_on = [&] { return meter.spend(); }});
    LearntRules learnt{.cost = found.cost, .optimal = found.optimal};
    for (const FoundRule& each : found.rules) {
      const auto covered = static_cast<double>(each.covered);
      learnt.rules.push_back({rule_of(head, each.atoms), covered / required,
                              covered / (covered + static_cast<double>(each.mistaken))});
    }
    return learnt;
  }

  [[nodiscard]] Rule rule_of(const Head& head, const std::vector<std::size_t>& atoms) const {
    Rule rule{head.verb, vocabulary_->verbs[head.verb].arguments, {}, head.timing};
    for (const std::size_t index : atoms) {
      const Atom& atom = atoms_[index];
      std::ranges::copy(atom, std::back_inserter(rule.body));
      if (!vocabulary_->predicates[atom.front().predicate].arguments.empty()) {
        rule.variables = subject_->arguments;
      }
    }
    return rule;
  }

  const Vocabulary* vocabulary_;
  const Verb* subject_;
  std::vector<Atom> atoms_;
  std::vector<Played> episodes_;
  const Options* options_;
  std::optional<std::size_t> closing_verb_;
  std::vector<Head> heads_;
  std::vector<Example> examples_;
};

}  // namespace

LearntRules learn_rules(const Model& model, std::vector<Played> episodes, const Options& options,
                        int threads, LearnMeter& meter) {
  return Learner(model, std::move(episodes), options).run(threads, meter);
}

}  // namespace fogbench::symbolic
