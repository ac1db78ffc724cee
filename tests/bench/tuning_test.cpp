#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/tune/halving.hpp"
#include "fogbench/bench/tune/ranges.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

constexpr std::int64_t kHorizon = 90;
constexpr std::int64_t kAllowance = 90'000;

// Entrant i is worth worth(i), in noise that is far larger than the gap to its neighbour.
template <class Worth>
Halving race(std::uint64_t seed, std::int64_t usual_length, Worth worth) {
  std::uint32_t unplayed = 0;
  const auto play = [&](const auto& entrants, std::uint32_t first, std::uint32_t count) {
    EXPECT_EQ(std::exchange(unplayed, first + count), first) << "every heat has fresh episodes";
    std::vector<std::vector<Score>> scores;
    for (const std::size_t entrant : entrants) {
      auto& own = scores.emplace_back();
      for (std::uint32_t episode = first; episode < first + count; ++episode) {
        const Stream luck = Stream(seed).child(episode).child(entrant);
        const auto length = static_cast<std::int64_t>(2 * usual_length * luck.child(0).unit());
        own.push_back({worth(entrant) + (10 * luck.unit()), std::min(1 + length, kHorizon)});
      }
    }
    return scores;
  };
  return Halving::run(32, kAllowance, kHorizon, play);
}

TEST(Halving, SpendsTheSameOnLongAndShortEpisodes) {
  for (const std::int64_t length : {3, 25, 1000}) {
    const Halving result = race(1, length, [](std::size_t) { return 0.0; });
    EXPECT_NEAR(result.decisions, kAllowance, 0.01 * kAllowance);
    EXPECT_EQ(result.rounds.size(), 6);
  }
}

TEST(Halving, FindsOneOfTheBestInNoise) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Halving result = race(seed, 25, [](std::size_t entrant) { return 0.2 * entrant; });
    EXPECT_GE(result.winner, 29);
  }
}

TEST(Halving, KeepsGivenOptionsThatAreBetter) {
  const auto worth = [](std::size_t entrant) { return entrant == Halving::kGiven ? 1.0 : 0.0; };
  EXPECT_EQ(race(1, 25, worth).winner, Halving::kGiven);
}

TEST(Halving, TheFinalDoesNotFlatterALuckyFinalist) {
  double sum = 0;
  double count = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    for (const double gain : race(seed, 25, [](std::size_t) { return 0.0; }).gains) {
      sum += gain;
      ++count;
    }
  }
  EXPECT_NEAR(sum / count, 0, 3 * 10 / std::sqrt(6 * count));  // Three standard errors.
}

TEST(Ranges, CandidatesCoverEachDecadeOnce) {
  std::multiset<int> decades;
  for (const std::string& text :
       draw_candidates("pomcp", {Range::parse("exploration=1..1e6")}, 6, Stream(3))) {
    const Options options = Registry<SolverEntry>::configure(text).options;
    decades.insert(static_cast<int>(std::log10(options.get<double>("exploration"))));
  }
  EXPECT_THAT(decades, testing::ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Ranges, FollowTheDomainsDefaultAndLeaveWhatIsWritten) {
  const Json defaults = Json::parse(R"({"exploration": 20, "depth": 90})");
  const auto ranges = ranges_of("pomcp:depth=auto, patience=1", defaults, {});
  ASSERT_FALSE(ranges.empty());
  EXPECT_EQ(ranges.front().text(), "2..200");
  EXPECT_EQ(std::ranges::count(ranges, "depth", &Range::option), 0);
  EXPECT_EQ(std::ranges::count(ranges, "patience", &Range::option), 0);
}

TEST(Ranges, EverySolverTakesItsOwnCandidates) {
  for (const SolverEntry* entry : Registry<SolverEntry>::entries()) {
    Json defaults = Json::object();
    for (const OptionSpec& spec : entry->about.options) defaults[spec.name] = spec.highest / 2;
    const std::string& name = entry->about.name;
    for (const auto& text : draw_candidates(name, ranges_of(name, defaults, {}), 64, Stream(0))) {
      EXPECT_NO_THROW(Registry<SolverEntry>::configure(text)) << text;
    }
  }
}

}  // namespace
}  // namespace fogbench
