// `learn macros`: its options, and its file.

#include <fmt/format.h>

#include "fogbench/solvers/symbolic/macros/learner.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"
#include "fogbench/solvers/teacher.hpp"

namespace fogbench::symbolic {
namespace {

Learnt learn(Domain& domain, Options& options, const LearnSetup& setup) {
  const std::shared_ptr<const Model> model = domain.model(setup.seed);
  hunches_of(*model);
  LearnMeter meter(setup, "5min");
  const auto& trace = options.get<std::string>("trace");
  std::vector<Played> episodes =
      trace.empty() ? play_examples(domain, options, setup, meter) : read_examples(domain, trace);
  const std::int64_t played = std::ssize(episodes);
  const LearntRules found =
      episodes.empty() ? LearntRules()
                       : learn_rules(*model, std::move(episodes), options, setup.threads, meter);
  if (found.rules.empty()) {
    throw UsageError(
        "no rule was learnt, so nothing was saved; give it a larger --budget, or more episodes");
  }

  const Vocabulary& vocabulary = model->relations()->vocabulary();
  Learnt learnt{
      .saved = fmt::format("# Rules for {}. The first that yields a legal action decides.\n",
                           vocabulary.task),
      .stop_reason = meter.stop_reason(),
      .table = {{"rule", "coverage", "precision"}}};
  std::vector<std::string> texts;
  for (const auto& [rule, coverage, precision] : found.rules) {
    learnt.saved += texts.emplace_back(to_text(rule, vocabulary)) + '\n';
    const auto share = [&, empty = rule.body.empty()](double value) {
      return empty ? "" : fmt::format("{:.0f}%", 100 * value);
    };
    learnt.table.push_back({texts.back(), share(coverage), share(precision)});
  }
  learnt.figures = {{"episodes", played},
                    {"examples", static_cast<std::int64_t>(found.examples)},
                    {"optimal", found.optimal ? "yes" : "no"},
                    {"rules", texts}};
  return learnt;
}

std::vector<OptionSpec> method_options() {
  std::vector<OptionSpec> specs = Teacher::options();
  specs.insert(
      specs.end(),
      {integer_option("episodes", 400, 1, 10'000, "Episodes that the teacher plays"),
       text_option("trace", "", "A trace to learn from, in place of a teacher"),
       choice_option("keep", "good", {"good", "all"},
                     "The episodes of at least the mean return, or all"),
       choice_option("timing", "macro", {"macro", "step"},
                     "Moves get rules that start and continue them, or rules for each step"),
       integer_option("conditions", 3, 1, 5, "The most in a rule; nearest and its chance are one"),
       integer_option("rules", 1, 1, 4, "The most for each head"),
       real_option("balance", 1.0, 0, 1,
                   "A missed example costs (forbidden / required examples) to this power")});
  return specs;
}

const Registered<MethodEntry> kMacrosMethod({
    .about = {.name = "macros",
              .summary = "Rules that start and continue actions, to guide pomcp and despot",
              .options = method_options()},
    .solver = "pomcp",
    .learn = learn,
    .file_option = "rules",
});

}  // namespace
}  // namespace fogbench::symbolic
