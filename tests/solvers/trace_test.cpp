#include "fogbench/solvers/trace.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "fogbench/kernels/error.hpp"
#include "solvers/agent.hpp"

namespace fogbench {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Trace : public testing::Test {
 protected:
  ~Trace() override { std::filesystem::remove(file_); }

  const std::filesystem::path& saved(const std::string& text) {
    std::ofstream(file_) << text;
    return file_;
  }

  std::vector<TraceStep> read(const std::string& text) {
    TraceReader reader(saved(text));
    std::vector<TraceStep> steps;
    while (const TraceStep* step = reader.next()) steps.push_back(*step);
    return steps;
  }

  void expect_refused(const std::string& text, const std::string& message) {
    EXPECT_THAT([&] { read(text); }, ThrowsMessage<UsageError>(HasSubstr(message)));
  }

 private:
  std::filesystem::path file_ = testing::TempDir() + "trace-" + std::to_string(getpid());
};

TEST_F(Trace, ReadsBackEveryCellThatWasPlayed) {
  for (const std::string domain : {"rocksample", "vdptag", "lightdark:observation_bin=1"}) {
    const auto model = Domain(domain).model();
    Agent agent(model, domain == "vdptag" ? "random" : "pomcp:memory=4");
    Episode episode = agent.start("64sims", 7, 5);
    const World& world = episode.world();
    TraceWriter writer(*model, world, {domain, "a \"solver\"", "64sims", 1, 2}, 7);
    std::vector<World> worlds = {world};
    std::vector<Decision> decisions;
    while (!episode.over()) {
      decisions.push_back(episode.decide());
      decisions.back().measures["asked"] = 0.5;
      episode.act(decisions.back().action);
      writer.add(decisions.back());
      worlds.push_back(world);
    }

    TraceReader reader(saved(writer.lines() + writer.lines()));
    for (std::size_t count = 0; count < 2 * decisions.size(); ++count) {
      const std::size_t index = count % decisions.size();
      const World& after = worlds[index + 1];
      const TraceStep* step = reader.next();
      ASSERT_NE(step, nullptr);
      EXPECT_EQ(step->episode, "7");
      EXPECT_EQ(step->step, index);
      EXPECT_EQ(step->last, index + 1 == decisions.size());
      EXPECT_EQ(step->terminal, after.ended());
      EXPECT_THAT(step->state.cells, ElementsAreArray(worlds[index].state()));
      EXPECT_THAT(step->history.cells, ElementsAreArray(worlds[index].history()));
      EXPECT_EQ(step->action.cells, decisions[index].action);
      EXPECT_THAT(step->observation.cells, ElementsAreArray(after.evidence().observation));
      EXPECT_THAT(step->next_state.cells, ElementsAreArray(after.state()));
      EXPECT_EQ(static_cast<float>(step->rewards.front()), after.rewards().front());
      ASSERT_EQ(step->root.size(), decisions[index].root.size());
      for (std::size_t tried = 0; tried < step->root.size(); ++tried) {
        EXPECT_EQ(step->root[tried].visits, decisions[index].root[tried].visits);
        EXPECT_FLOAT_EQ(step->root[tried].value, decisions[index].root[tried].value);
      }
      EXPECT_EQ(step->measures.at("asked"), 0.5);
      EXPECT_EQ(reader.origin().domain, domain);
      EXPECT_EQ(reader.origin().solver, "a \"solver\"");
      EXPECT_EQ(reader.discount(), model->info().discount);
    }
    EXPECT_EQ(reader.next(), nullptr);
  }
}

TEST_F(Trace, ReadsLinesAsPeopleTypeThem) {
  const std::vector<TraceStep> steps = read(
      "\xef\xbb\xbf{\"episode\": 1, \"state\": \"B\", \"action\": \"east\", \"reward\": -1}\r\n"
      "\r\n"
      R"({"reward": 10, "state": "C ", "episode": 1.0, "note": "mine", "next_state": null})"
      "\n"
      R"({"episode": "two", "step": 1, "state": 3, "reward": [1, 2], "next_state": [4.0]})"
      "\n"
      R"({"episode": "two", "step": 2, "state": 4, "reward": [0, 0], "terminal": false})");
  ASSERT_EQ(steps.size(), 4);
  EXPECT_EQ(steps[0].next_state.text, "C");
  EXPECT_EQ(steps[0].action_name, "east");
  EXPECT_FALSE(steps[0].last || steps[0].terminal);
  EXPECT_TRUE(steps[1].last && steps[1].terminal);
  EXPECT_EQ(steps[1].line, 3);
  EXPECT_EQ(steps[2].step, 0);
  EXPECT_THAT(steps[2].rewards, ElementsAre(1, 2));
  EXPECT_TRUE(steps[3].last && !steps[3].terminal);
}

TEST_F(Trace, NamesABadLine) {
  const auto line = [](const std::string& more, int episode = 1) {
    return R"({"state": "B", "reward": 0, "episode": )" + std::to_string(episode) + more + "}\n";
  };
  expect_refused(" \n", "holds no steps");
  expect_refused(line("") + R"({"episode": 1, "reward": +10})", ":2: a step must be one JSON");
  expect_refused(R"({"episode": 1, "state": "B", "rewrad": 1})", ":1: the line has no \"reward\"");
  expect_refused(R"({"episode": 1, "state": "B", "reward": "1"})", "without quotes");
  expect_refused(R"({"state": "B", "reward": 1})", "no \"episode\"");
  expect_refused(line(R"(, "root": [3])"), ":1: \"root\" must be");
  expect_refused(line(R"(, "next_state": "C")") + line(""), ":2: the state is B, but line 1");
  expect_refused(line(R"(, "terminal": true)") + line(""), ":2: episode 1 goes on");
  expect_refused(line(R"(, "step": 0)") + line(R"(, "step": 2)"), ":2: step 2 follows step 0");
  expect_refused(line("") + line("", 2) + line(""), ":3: this is not the start of episode 1");
  expect_refused(line("") + std::string(TraceReader::kMaxLineBytes + 9, ' '),
                 ":2: the line is over");
  EXPECT_THAT([] { TraceReader("no-such-trace"); },
              ThrowsMessage<UsageError>(HasSubstr("No such file")));
}

}  // namespace
}  // namespace fogbench
