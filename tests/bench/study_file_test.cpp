#include "fogbench/bench/study/study_file.hpp"

#include <gmock/gmock.h>

#include <map>

#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr int kCores = 2;

std::vector<std::string> cells_of(const std::string& text) {
  const Study study = parse_study(text, "s.toml", kCores);
  std::vector<std::string> names;
  for (const StudyCell& cell : study.cells()) {
    names.push_back(cell.name() + " x" + std::to_string(cell.episodes));
  }
  return names;
}

std::string refusal_of(const std::string& text) {
  try {
    cells_of(text);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(StudyFile, TablesOverrideTheTop) {
  EXPECT_THAT(cells_of(R"(
      domains = { domain = "tiger", label = "T", episodes = 7 }
      budgets = ["1ms", "2ms"]
      cap_threads = true
      [[solvers]]
      solver = "random"
      [[solvers]]
      solver = "random"
      label = "R"
      budgets = "5sims"
      threads = [2, 4, 8])"),
              ElementsAre("random on T at 1ms x7", "random on T at 2ms x7",
                          "R on T at 5sims with 2 threads x7"));
}

TEST(StudyFile, ADomainMayHaveBudgetsUnlessASolverHas) {
  const std::string start =
      "episodes = 1\nbudgets = '1ms'\ndomains = ['tag', { domain = 'tiger', budgets = '2ms' }]\n";
  EXPECT_THAT(cells_of(start + "solvers = 'random'"),
              ElementsAre("random on tag at 1ms x1", "random on tiger at 2ms x1"));
  EXPECT_THAT(refusal_of(start + "solvers = { solver = 'random', budgets = '3ms' }"),
              HasSubstr(":4: this solver has budgets of its own, and so has tiger"));
}

TEST(StudyFile, SweepsGiveEveryCombinationInTheOrderWritten) {
  const Study study = parse_study(R"(
      episodes = 1
      budgets = "1ms"
      domains = { domain = "rocksample:rocks=3", label = "R", sweep = { size = [4, 5] } }
      [[solvers]]
      solver = "pomcp"
      belief = "particles"
      sweep.exploration = [0.5, 1e1]
      sweep.batch = 8
      sweep.belief.count = ["100"])",
                                  "s.toml", kCores);
  ASSERT_EQ(study.cells().size(), 4);
  const StudyCell& cell = study.cells()[1];
  EXPECT_EQ(cell.setting, (Setting{"rocksample:rocks=3,size=4", "pomcp:exploration=10,batch=8",
                                   "particles:count=100"}));
  EXPECT_EQ(cell.name(), "pomcp, exploration=10, batch=8, belief.count=100 on R, size=4 at 1ms");
  EXPECT_EQ(cell.unswept_domain_label, "R");
  EXPECT_EQ(cell.swept[1].value, OptionValue(10.0));
}

TEST(StudyFile, NamesTheLineOfABadSweep) {
  const std::string start =
      "domains = 'tiger'\nbudgets = '1ms'\nepisodes = 5\n[[solvers]]\nsolver = 'pomcp:batch=2'\n";
  for (const auto& [line, cause] : std::map<std::string, std::string>{
           {"sweep = [1]", ":6: a sweep is a table"},
           {"sweep.dept = [1]", ":6: pomcp has no option 'dept'"},
           {"sweep.depth = [1,\n-1]", ":7: pomcp: depth must be"},
           {"sweep.depth = '1,2'", ":6: a sweep's values are a list"},
           {"sweep.depth = [1, 1.0]", "listed twice"},
           {"sweep.batch = [1]", ":6: pomcp: batch is set twice"},
           {"sweep.belief.count = [1]", ":6: a sweep of the belief needs its name"},
           {"seed = 1",
            ":6: a table in solvers has no key 'seed'; put the study's own keys above"}}) {
    EXPECT_THAT(refusal_of(start + line), HasSubstr(cause));
  }
  std::string hundreds = "[";
  for (int value = 1; value <= 101; ++value) hundreds += std::to_string(value) + ',';
  EXPECT_THAT(
      refusal_of(start + "sweep.depth = " + hundreds + "]\nsweep.patience = " + hundreds + "]"),
      HasSubstr(":7: a study may have at most 10000 cells"));
}

TEST(StudyFile, ReadsTheSameAsPeopleSaveIt) {
  EXPECT_THAT(cells_of("\xef\xbb\xbf# \xc3\xa9tude\r\ndomains = ' tiger '\r\n\r\n"
                       "\tsolvers = ['random',]\r\nbudgets = '0.01 s'\r\nepisodes = 1e3"),
              ElementsAre("random on tiger at 10ms x1000"));
}

TEST(StudyFile, NamesTheLineAndTheCause) {
  const std::string start = "domains = 'tiger'\nsolvers = 'random'\n";
  const std::string whole = start + "budgets = '1ms'\nepisodes = 5\n";
  EXPECT_THAT(refusal_of(whole + "thread = 2"), HasSubstr("s.toml:5: a study has no key 'thread'"));
  EXPECT_THAT(refusal_of(whole + "threads = 1e6"), HasSubstr("s.toml:5: threads must be"));
  EXPECT_THAT(refusal_of(whole + "belief = 'hunch'"), HasSubstr("s.toml:5: unknown belief"));
  EXPECT_THAT(refusal_of(start + "budgets = [10]"), HasSubstr("s.toml:3: a budget needs a unit"));
  EXPECT_THAT(refusal_of(start + "budgets = 10ms"), HasSubstr("s.toml:3: this is not valid TOML"));
  EXPECT_THAT(refusal_of(start + "budgets = []"), HasSubstr("s.toml:3: budgets is an empty list"));
  EXPECT_THAT(refusal_of(start + "budgets = '1ms'"), HasSubstr("'episodes' is set neither"));
  EXPECT_THAT(refusal_of(""), HasSubstr("'domains' is missing"));
}

}  // namespace
}  // namespace fogbench
