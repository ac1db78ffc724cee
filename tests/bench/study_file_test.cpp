#include "fogbench/bench/study/study_file.hpp"

#include <gmock/gmock.h>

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
