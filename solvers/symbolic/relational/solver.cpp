// The `relational` solver: a list of rules, with no search. Where part of the state is hidden,
// states drawn from the belief vote.

#include <algorithm>

#include "fogbench/solvers/solver.hpp"
#include "fogbench/solvers/symbolic/relational/scenes.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

bool plays_teacher(const Options& options) { return options.get<std::string>("teacher") == "on"; }

Source source_of(const Model& model, Options& options) {
  if (!plays_teacher(options)) return open_rules(options, "file");
  if (options.given("file"))
    throw UsageError("relational plays a `file` or the `teacher`, not both");
  const std::string& teacher = model.relations()->vocabulary().teacher;
  if (teacher.empty()) throw UsageError("this domain has no teacher");
  return {"the domain's teacher", teacher};
}

class RelationalSolver final : public Solver {
 public:
  RelationalSolver(const Model& model, Options& options)
      : model_(&model),
        rules_(read_policy(source_of(model, options), model.relations()->vocabulary())),
        voters_(options.resolve<std::int64_t>(
            "voters", model.info().visible_width == model.info().state_width ? 1 : 64)),
        states_(model.info().state_width, voters_) {}

  Decision decide(const Situation& situation, const Budget& /*budget*/, Stream stream) override {
    situation.belief.sample(states_.view(), voters_, {stream.child(0)});
    scenes_.show(*model_, states_.view(), repeated(situation.history), voters_);
    std::vector<int> votes(model_->info().actions.count);
    for (std::size_t lane = 0; lane < voters_; ++lane) {
      ++votes[scenes_.decide(rules_, lane, stream.child(1).child(lane).bits() >> 32).action];
    }
    return {.action = {static_cast<Cell>(std::ranges::max_element(votes) - votes.begin())}};
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return true; }

 private:
  const Model* model_;
  std::vector<Rule> rules_;
  std::size_t voters_;
  Buffer states_;
  Scenes scenes_;
};

const Registered<SolverEntry> kSolver({
    .about = {.name = "relational",
              .summary = "A list of rules over the domain's relational facts, with no search",
              .options = {text_option("file", "", "Rules, such as `learn relational` writes"),
                          checksum_option(),
                          choice_option("teacher", "off", {"off", "on"},
                                        "Plays the domain's own rules, in place of a file"),
                          integer_option("voters", Auto(), 1, 65536,
                                         "States drawn from the belief, which vote; auto is 64, or "
                                         "1 if nothing is hidden")}},
    .needs = {.discrete_actions = true, .relations = true},
    .make = [](const Model& model, Options& options,
               int /*threads*/) { return std::make_unique<RelationalSolver>(model, options); },
    .adjust =
        [](SolverEntry& entry, const Options& options) {
          entry.needs.learnt_file = !options.given("file") && !plays_teacher(options);
        },
});

}  // namespace
}  // namespace fogbench::symbolic
