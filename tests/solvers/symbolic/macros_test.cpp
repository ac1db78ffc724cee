#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <bit>
#include <fstream>

#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/bits.hpp"
#include "fogbench/solvers/belief/particles.hpp"
#include "fogbench/solvers/crowd.hpp"
#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/symbolic/macros/macro_model.hpp"
#include "fogbench/solvers/symbolic/macros/rule_search.hpp"
#include "property.hpp"

namespace fogbench::symbolic {
namespace {

// The least cost over every set of up to `rules` conjunctions, with a word for each sort of row.
std::int64_t brute_force(const Task& task, const SearchLimits& limits) {
  struct Set {
    std::int64_t length;
    std::uint64_t required, forbidden;
  };
  std::vector<Set> rules;
  for (unsigned atoms = 1; atoms < 1U << task.atoms(); ++atoms) {
    if (std::cmp_greater(std::popcount(atoms), limits.atoms_each)) continue;
    Set& rule = rules.emplace_back(std::popcount(atoms) + 1, 0, 0);
    for (std::size_t object = 0; object < task.objects(); ++object) {
      std::array<std::uint64_t, 2> all = {~0ULL, ~0ULL};
      for (std::size_t atom = 0; atom < task.atoms(); ++atom) {
        for (const int word : {0, 1})
          all[word] &= ((atoms >> atom) & 1U) != 0 ? task.holds(atom)[(2 * object) + word] : ~0ULL;
      }
      rule.required |= all[0];
      rule.forbidden |= all[1];
    }
  }
  const std::function<std::int64_t(Set, std::size_t, std::size_t)> least =
      [&](Set set, std::size_t from, std::size_t more) {
        std::int64_t best = set.length + std::popcount(set.forbidden) +
                            (limits.weight * (static_cast<std::int64_t>(task.required()) -
                                              std::popcount(set.required)));
        for (; more > 0 && from < rules.size(); ++from) {
          const Set& rule = rules[from];
          best = std::min(best, least({set.length + rule.length, set.required | rule.required,
                                       set.forbidden | rule.forbidden},
                                      from + 1, more - 1));
        }
        return best;
      };
  return least({}, 0, limits.rules);
}

TEST(RuleSearch, EqualsBruteForce) {
  check_property(150, [](std::uint64_t seed) {
    StreamEngine engine((Stream(seed)));
    Task task(2 + (engine() % 5), 1 + (engine() % 3), 1 + (engine() % 40), 1 + (engine() % 64));
    for (std::size_t entry = 0; entry < task.atoms() * task.objects(); ++entry) {
      for (const bool required : {false, true}) {
        const std::uint64_t density = engine() % (required ? 80 : 50);
        for (std::size_t row = 0; row < (required ? task.required() : task.forbidden()); ++row) {
          if (engine() % 100 < density)
            task.set(entry % task.atoms(), entry / task.atoms(), required, row);
        }
      }
    }
    const SearchLimits limits{1 + (engine() % 3), 1 + (engine() % 3),
                              static_cast<std::int64_t>(1 + (engine() % 6))};
    RC_ASSERT(search_rules(task, limits).cost == brute_force(task, limits));
  });
}

// An episode of the rules alone, through the model that a planner would search.
class Ruled {
 public:
  Ruled(std::string_view domain, const std::string& rules, std::uint64_t episode = 0)
      : inner(Domain(domain).model(0, episode)),
        model(with_macros(*inner, {"rules", rules})),
        crowd(*model, 1, Stream(episode)) {
    ParticleBelief belief(*inner, {.count = 1024}, 1);
    const Row visible = crowd.known().visible.row(0);
    belief.reset(visible, Stream(1));
    copy_lanes(repeated(model->history_at({belief, visible, Row(inner->info().history_width), 1},
                                          Stream(2))),
               crowd.histories.view(), 1);
  }

  std::vector<std::string> play(int steps) {
    std::vector<std::string> actions;
    for (int step = 0; step < steps; ++step) {
      crowd.act(model->policy(kRulesPolicy), 0, 1, Stream(step));
      crowd.step(0, 1, Stream(step));
      actions.push_back(model->action_name(crowd.actions.view().row(0)));
    }
    return actions;
  }

  std::shared_ptr<const Model> inner;
  std::unique_ptr<RuledModel> model;
  Crowd crowd;
};

TEST(Macros, LastAsLongAsTheyAreContinued) {
  // The rover starts 4 cells west of the rock, and `init` holds only there.
  const std::string start = "init east :- delta_x(R) >= 4, good(R) >= 40%.\nnorth.\n";
  const char* const field = "rocksample:size=9,layout=4:4";
  EXPECT_THAT(Ruled(field, start + "contd east :- delta_x(R) >= 1, good(R) >= 40%.").play(5),
              testing::ElementsAre("east", "east", "east", "east", "north"));
  EXPECT_THAT(Ruled(field, start).play(2), testing::ElementsAre("east", "north"));
}

TEST(Macros, ANodeFavoursEveryLegalActionThatARuleYields) {
  for (const char* const field : {"rocksample:size=9,rocks=3", "rocksample:size=9,rocks=40"}) {
    Ruled ruled(field, "west. south. check(R) :- not sampled(R). east :- num_sampled >= 50.");
    Row set(ruled.model->info().actions.set_width());
    ruled.model->action_sets(ruled.model->policy(kRulesPolicy), ruled.crowd.known(), single(set),
                             1);
    for (std::int64_t action = 0; action < ruled.model->info().actions.count; ++action) {
      EXPECT_EQ(has_action(repeated(set), 0, action), action == 2 || action >= 5) << action;
    }
  }
}

TEST(Macros, ALaneOfARolloutGivesWhatItGivesAlone) {
  Ruled ruled("rocksample:size=8,rocks=30",
              "contd east :- good(R) >= 30%, nearest(R), delta_x(R) >= 1. sample :- good(R) >= "
              "80%, dist(R) = 0."
              "check(R) :- dist(R) <= 1, good(R) >= 20%, good(R) < 80%.");
  constexpr Cell kLanes = 300;
  const Crowd starts(*ruled.inner, kLanes);
  const Row history = ruled.crowd.histories.view().row(0);
  const Row limits(kLanes, 30);
  std::vector<float> together(kLanes);
  const auto roll_out = [&](Cell first, Cell count, float* returns) {
    ruled.model->rollout(
        ruled.model->policy(kRulesPolicy),
        {starts.states.view().from(first), repeated(history), limits.data(), {returns, 0, 1}},
        count, {Stream(3), first});
  };
  roll_out(0, kLanes, together.data());
  EXPECT_GT(std::ranges::max(together), 10);
  for (Cell lane = 0; lane < kLanes; lane += 7) {
    float alone = 0;
    roll_out(lane, 1, &alone);
    EXPECT_NEAR(alone, together[lane], 1e-3);
  }
}

TEST(MacroLearner, RecoversKnownRulesUnderNoise) {
  const std::string field = "rocksample:size=12,rocks=4";
  const std::vector<std::string> moves = {"north :- good(X) >= 30%, nearest(X), delta_y(X) >= 1.",
                                          "south :- good(X) >= 30%, nearest(X), delta_y(X) <= -1.",
                                          "east :- good(X) >= 30%, nearest(X), delta_x(X) >= 1.",
                                          "west :- good(X) >= 30%, nearest(X), delta_x(X) <= -1."};
  const std::string known = fmt::format(
      "{} sample :- good(X) >= 90%, dist(X) <= 0. check(X) :- dist(X) <= 2, good(X) >= 30%, "
      "good(X) < 90%.",
      fmt::join(moves, " "));
  // Any action that the rules yield, or one time in twenty any legal one, until they yield none.
  const std::string trace = testing::TempDir() + "known-rules.jsonl";
  std::ofstream file(trace);
  for (std::uint64_t episode = 0; episode < 80; ++episode) {
    Ruled ruled(field, known, episode);
    Crowd& crowd = ruled.crowd;
    for (Stream stream(episode); crowd.ended[0] == 0; stream = stream.child(9)) {
      Row sets(2);
      ruled.model->action_sets(kLegalPolicy, crowd.known(), {sets.data(), 1, 1}, 1);
      ruled.model->action_sets(ruled.model->policy(kRulesPolicy), crowd.known(), {&sets[1], 1, 1},
                               1);
      if (sets[0] == sets[1]) break;
      const Bits<Scalar> set{{sets[stream.child(7).unit() < 0.05 ? 0 : 1]}};
      const int action = set.nth(static_cast<int>(stream.child(8).unit() * set.size()));
      const Row state = crowd.states.view().row(0);
      crowd.actions.view().at(0, 0) = action;
      crowd.step(0, 1, stream);
      file << fmt::format(
          R"({{"episode":{},"state":[{}],"action":{},"observation":{},"reward":0,"terminal":false}})"
          "\n",
          episode, fmt::join(state, ","), action, crowd.observations.view().at(0, 0));
    }
  }
  file.close();
  Domain domain(field);
  auto method = Registry<MethodEntry>::configure("macros:timing=step,trace=" + trace);
  const std::string learnt = method.entry->learn(domain, method.options, {}).saved;
  for (const std::string& rule : moves) EXPECT_THAT(learnt, testing::HasSubstr(rule));
}

}  // namespace
}  // namespace fogbench::symbolic
