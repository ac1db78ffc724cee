#include <gmock/gmock.h>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/symbolic/relational/pregoals.hpp"

namespace fogbench::symbolic {
namespace {

// Whether the fact is kept after each sighting, and its last chance.
std::pair<std::string, double> follow(Softness softness, std::string_view sightings) {
  Generalisation generalisation(1, softness, 50);
  std::string kept;
  for (const char sighting : sightings) {
    generalisation.merge({sighting == '1'});
    kept += generalisation.has(0) ? '1' : '0';
  }
  return {kept, generalisation.chance(0)};
}

TEST(Generalisation, TreatsAnAbsentFactByItsSoftness) {
  EXPECT_EQ(follow(Softness::kOff, "1000011111").first, "1000000000");
  EXPECT_EQ(follow(Softness::kOptimistic, "1000011111").first, "1111000000");
  EXPECT_DOUBLE_EQ(follow(Softness::kOptimistic, "10000").second, 3.0 / 7);
  EXPECT_EQ(follow(Softness::kNeutral, "1000011111"),
            std::pair(std::string("1100000111"), 7.0 / 12));
}

TEST(Generalisation, SettlesAfterFiftyStatesThatChangeNothing) {
  EXPECT_EQ(follow(Softness::kOff, std::string(50, '1') + "0").first.back(), '0');
  EXPECT_EQ(follow(Softness::kOff, std::string(51, '1') + "0").first.back(), '1');
}

std::vector<std::string> taught(std::string_view domain, const PreGoals::Settings& settings) {
  const auto model = Domain(domain).model();
  const Vocabulary& vocabulary = model->relations()->vocabulary();
  PreGoals pregoals(vocabulary, settings);
  for (int episode = 0; episode < 20; ++episode) {
    pregoals.watch(*model, read_policy({"teacher", vocabulary.teacher}, vocabulary),
                   Stream(episode));
  }
  std::vector<std::string> texts;
  for (std::size_t verb = 0; verb < vocabulary.verbs.size(); ++verb) {
    for (const std::vector<Literal>& facts : pregoals.of(verb)) {
      texts.push_back(to_text({verb, vocabulary.verbs[verb].arguments, facts}, vocabulary));
    }
  }
  return texts;
}

TEST(PreGoals, OnlySoftFactsKeepEdibleWhenItIsSometimesMissed) {
  const auto has_it = testing::Contains("to_ghost(X) :- edible(X).");
  EXPECT_THAT(taught("pocman", {true, Softness::kOff, 0, 60}), has_it);
  EXPECT_THAT(taught("pocman", {true, Softness::kOff, 0.2, 60}), testing::Not(has_it));
  EXPECT_THAT(taught("pocman", {true, Softness::kNeutral, 0.2, 60}), has_it);
}

TEST(PreGoals, NameTheGoalsBlocks) {
  EXPECT_THAT(
      taught("blocks-world:goal=on-ab", {true, Softness::kOff, 0, 10}),
      testing::IsSupersetOf({"move(X, Y) :- X = a, Y = b.", "floor(X) :- on(X, a), above(X, a)."}));
}

TEST(Scenes, NearObjectsOutvoteFarOnesAndLaterRulesBreakTies) {
  // From 0:4, one rock lies a step north, two lie far south, and one to the north-east.
  const auto model = Domain("rocksample:size=9,layout=0:5/0:0/0:1/2:6").model();
  const World world(*model, Stream(0));
  const auto action = [&](const std::string& text) {
    Scenes scenes;
    scenes.show(*model, repeated(world.state()), repeated(world.history()), 1);
    const Cell chosen =
        scenes.decide(read_policy({"f", text}, model->relations()->vocabulary()), 0, 0).action;
    return model->action_name({&chosen, 1});
  };
  EXPECT_EQ(action("toward(X)."), "north");
  EXPECT_EQ(action("toward(X) :- dist(X) >= 2."), "south");
  EXPECT_EQ(action("west. toward(X) :- delta_x(X) = 2. south. east. north."), "east");
}

}  // namespace
}  // namespace fogbench::symbolic
