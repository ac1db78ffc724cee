// The agents as a user runs them, against figures from another implementation of the papers' rules.

#include <fstream>

#include "fogbench/solvers/advice/expertise.hpp"
#include "solvers/advice/advising.hpp"
#include "solvers/offline/solving.hpp"

namespace fogbench::advice {
namespace {

using samples::refuses;

// Enough for RockSample(8,4) to reach its value.
Measures on_rocks(const std::string& options, int episodes = 600) {
  return means(kRocks, "budget=8000steps," + options, episodes);
}

TEST(Advised, ThePolicyHasThePublishedValueAndActionValues) {
  const auto model = Domain(kRocks).model();
  const Expertise expertise(*model, {.budget = Budget::parse("8000steps")});
  const Row all_bad = {2, 3, 0, 0};
  std::vector<float> values(9);
  expertise.guide->action_values(repeated(all_bad), single(std::span(values)), 1);
  EXPECT_THAT(values, testing::Pointwise(testing::FloatNear(1e-4F),
                                         {7.3509F, 7.7378F, 7.3509F, 6.9834F, 7.3509F, 6.3509F,
                                          6.3509F, 6.3509F, 6.3509F}));
  float log_chance = 0;
  Likelihood(*expertise.guide, 9, {.numbers = {1}})
      .log_chances(repeated(all_bad), repeated(Row{0}), 1, &log_chance, 1);
  EXPECT_NEAR(std::exp(log_chance), 0.222, 5e-4);
  EXPECT_NEAR(samples::solve(*model, "advised:budget=8000steps").bracket.lower, 10.1549, 1e-4);
}

// The tolerance of 0.5 is for ties between equally good policies, and the rest for sampling.
TEST(Advised, AgentsEarnTheReferenceReturnsAndCounts) {
  for (const auto& [agent, earned, count] : {std::tuple{"normal", 10.13, 0.0},
                                             {"perfect", 16.78, 0.0},
                                             {"random", -8.12, 0.0},
                                             {"naive,nu=0.75", 14.67, 8.2},
                                             {"scaled,tau=0.75", 16.71, 3.1},
                                             {"noisy,lambda=2", 16.63, 4.4}}) {
    Measures result = on_rocks(std::string("agent=") + agent);
    EXPECT_NEAR(result["return"], earned, 0.5 + 0.5) << agent;
    EXPECT_NEAR(result["suggestions"], count, 1.5) << agent;
  }
}

TEST(Advised, LimitingCasesAreTheBaselinesExactly) {
  const double normal = on_rocks("agent=normal", 60)["return"];
  for (const char* deaf : {"agent=scaled,reception=0", "agent=naive,limit=0",
                           "agent=noisy,good_seems_good=0.5,bad_seems_good=0.5"}) {
    Measures result = on_rocks(deaf, 60);
    EXPECT_EQ(result["return"], normal) << deaf;
    EXPECT_EQ(result["suggestions"], 0) << deaf;
  }
  const double perfect = on_rocks("agent=perfect,reception=0,random=1", 60)["return"];
  EXPECT_EQ(on_rocks("agent=naive", 60)["return"], perfect);
  EXPECT_NEAR(on_rocks("agent=naive,good_seems_good=1,bad_seems_good=0", 60)["return"], perfect,
              1e-3);
}

TEST(Advised, WeighingSurvivesRandomSuggestionsThatRuinObedience) {
  EXPECT_LT(on_rocks("agent=naive,random=1", 200)["return"], -5);
  EXPECT_GT(on_rocks("agent=noisy,random=1", 200)["return"], 6);
  // Total trust in a wrong suggestion rules out the truth, and the belief must recover.
  EXPECT_GT(on_rocks("agent=scaled,tau=1,random=1", 200)["steps"], 1);
}

TEST(Advised, LearningMatchesKnowingTheType) {
  const auto learning = [](const std::string& more) {
    return on_rocks("agent=learning,trials=30," + more, 15);
  };
  Measures learnt = learning("rationality=2");
  EXPECT_NEAR(learnt["trust[30]"], 2, 0.05);
  EXPECT_NEAR(learnt["return"], learning("rationality=2,types=2")["return"], 0.3);
  Measures useless = learning("rationality=0");
  EXPECT_NEAR(useless["trust[30]"], 0, 0.05);
  EXPECT_NEAR(useless["return"], on_rocks("agent=normal,trials=30", 15)["return"], 0.3);
}

TEST(Advised, TrustFollowsASuggesterThatChanges) {
  Measures result =
      on_rocks("agent=learning,drift=0.02,trials=12,rationality=10,switches=4:0/8:10", 15);
  EXPECT_EQ(result["rationality[5]"], 0);
  EXPECT_GT(result["trust[4]"], 5);
  EXPECT_LT(result["trust[8]"], 2);
  EXPECT_GT(result["trust[12]"], 5);
}

// Behind Tiger's doors a sure answer for 0.5 beats listening: ask, open, and so on for ever.
TEST(Advised, AskingCostsWhatItIsToldAndKeepsToItsLimit) {
  const std::string sure = "agent=asking,types=100,rationality=100,ask_cost=0.5,budget=2000steps";
  const auto tiger = Domain("tiger").model();
  EXPECT_NEAR(samples::solve(*tiger, "advised:" + sure).bracket.lower, 9 / (1 - 0.9025), 0.01);
  EXPECT_NEAR(means("tiger", sure, 3, 4)["return"], 9 * 1.9025, 1e-9);
  for (const char* limit : {",limit=2", ",limit=2,ask_limit=imposed"}) {
    EXPECT_EQ(means("tiger", sure + limit + ",trials=2", 1, 30)["asks"], 2) << limit;
  }
  // Unanswered, each question is counted, but takes no step and costs nothing.
  Measures unheard = means("tiger", sure + ",reception=0", 1, 2);
  EXPECT_EQ(unheard["asks"], 2);
  EXPECT_NEAR(unheard["return"], -1.95, 1e-9);
}

TEST(Advised, AsksAGoodSuggesterMoreThanAUselessOne) {
  const std::string agent = "agent=asking,types=0/5,ask_cost=0.5,budget=2000steps,trials=5,";
  EXPECT_GT(means("tiger", agent + "rationality=5", 10, 20)["asks[5]"],
            means("tiger", agent + "rationality=0", 10, 20)["asks[5]"] + 5);
}

TEST(Advised, APlannerJudgesItsSuggesterWhereNoTableFits) {
  const auto trust = [](const std::string& rationality) {
    return means("rocksample:size=15,rocks=15",
                 "planner=pomcp:batch=16;depth=20,agent=learning,rationality=" + rationality, 3, 60,
                 "64sims")["trust"];
  };
  EXPECT_GT(trust("10"), 6);
  EXPECT_LT(trust("0"), 1.5);
}

// An expert names the safe door at every step, which is worth 10 each time.
TEST(Advised, APlannerActsOnWhatItHears) {
  const std::string planner = "planner=pomcp:depth=1,";
  EXPECT_NEAR(means("tiger", planner + "agent=scaled", 5, 2, "512sims")["return"], 19.5, 1e-6);
  EXPECT_LT(means("tiger", planner + "agent=normal", 5, 2, "512sims")["return"], 0);
}

TEST(Advised, RefusesWithTheCause) {
  for (const auto& [domain, options, cause] : std::vector<std::array<std::string, 3>>{
           {"tiger", "reception=1.5", "reception must be a number from 0 to 1"},
           {"tiger", "agent=scaled,tau=0", "above 0"},
           {"tiger", "agent=naive,tau=0.5", "tau goes with agent=scaled only"},
           {"tiger", "agent=learning,prior=0.5/0.5", "2 probabilities, but there are 5 types"},
           {"tiger", "agent=learning,types=1/2,prior=0.5/0.7", "add up to 1"},
           {"tiger", "agent=learning,types=1/-2", "got '-2'"},
           {"tiger", "agent=learning,types=1,drift=0.1", "two types"},
           {"tiger", "trials=9,switches=5:1/3:2", "got '3:2'"},
           {"tiger", "switches=5:1", "trials above 5"},
           {"tiger", "suggester=heuristic", "rule of thumb"},
           {"tiger", "agent=asking,while_asking=moving", "only be frozen"},
           {"tiger", "agent=asking,planner=pomcp", "other than asking"},
           {"tiger", "task=continuing", "episodes end"},
           {"tiger", "planner=advised", "takes advice itself"},
           {"tiger", "file=no-such.policy", "no-such.policy"},
           {"tag", "suggester=partial,budget=1steps", "fair coins"},
           {"lightdark", "agent=scaled", "planner=pomcp"},
           {"vdptag", "planner=pomcpow", "discrete actions"}}) {
    const std::string solver = "advised:" + options;
    const std::shared_ptr<const Model> model = Domain(domain).model();
    EXPECT_THAT([&] { fogbench::Agent(model, solver); }, refuses(cause));
  }
}

TEST(Advised, RefusesAPolicyThatPromisesMoreThanTheModelPays) {
  const std::string path = testing::TempDir() + fmt::format("rich{}.alpha", std::random_device()());
  std::ofstream(path) << "0\n500 500\n";
  EXPECT_THAT([&] { fogbench::Agent("tiger", "advised:file=" + path); }, refuses("another model"));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace fogbench::advice
