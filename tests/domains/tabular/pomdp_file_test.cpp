#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "domains/tabular/samples.hpp"

namespace fogbench::samples {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

const std::string kHeader =
    "discount: 0.9\nvalues: reward\nstates: a b c\nactions: go\nobservations: x y\n";
const std::string kBody = "T: go identity\nO: go uniform\n";

auto near(const std::vector<double>& values) { return Pointwise(DoubleNear(1e-12), values); }

std::string written(const Tabular& table) {
  std::ostringstream text;
  write_pomdp(table, text);
  return text.str();
}

TEST(PomdpFile, ReadsTiger) {
  const Tabular table = read(kTiger);
  EXPECT_THAT(table.action_names, ElementsAre("listen", "open-left", "open-right"));
  EXPECT_THAT(table.start, ElementsAre(0.5, 0.5));
  EXPECT_THAT(table.rewards, ElementsAre(-1, -1, -100, 10, 10, -100));
  EXPECT_THAT(dense(table.transitions, 2), near({1, 0, 0, 1, .5, .5, .5, .5, .5, .5, .5, .5}));
  EXPECT_THAT(dense(table.emissions, 2),
              near({.85, .15, .15, .85, .5, .5, .5, .5, .5, .5, .5, .5}));
}

TEST(PomdpFile, ReadsEveryFormOfStart) {
  const auto start = [](const std::string& line) {
    return read(kHeader + line + "\n" + kBody).start;
  };
  EXPECT_THAT(start("start: uniform"), near({1.0 / 3, 1.0 / 3, 1.0 / 3}));
  EXPECT_THAT(start("start: .5 +0.25 2.5e-1"), near({0.5, 0.25, 0.25}));
  EXPECT_THAT(start("start: 0 0 1"), near({0, 0, 1}));
  EXPECT_THAT(start("start: 1"), near({0, 1, 0}));
  EXPECT_THAT(start("start: c"), near({0, 0, 1}));
  EXPECT_THAT(start("start: a c"), near({0.5, 0, 0.5}));
  EXPECT_THAT(start("start include: 1 c"), near({0, 0.5, 0.5}));
  EXPECT_THAT(start("start exclude: b"), near({0.5, 0, 0.5}));
}

TEST(PomdpFile, LastEntryWinsHoweverGeneral) {
  const Tabular table = read(kHeader + "start: b\n" + kBody +
                             "T:go:a:c 1 T:*:*:* 0 T:go:*:a:1 T:go:b uniform T:go:c reset\n"
                             "T:go:a:a 0 T:go:a:c 1\n"
                             "R:go:a:c:x 7 R:*:*:*:* 2 R:go:b:c 5 11 R:go:c 0 0 4 8 0 0\n");
  EXPECT_THAT(dense(table.transitions, 3), near({0, 0, 1, 1.0 / 3, 1.0 / 3, 1.0 / 3, 0, 1, 0}));
  EXPECT_EQ(table.transitions.entries(), 5U);
  EXPECT_THAT(table.rewards, near({2, (2 + 2 + 8) / 3.0, 6}));
}

TEST(PomdpFile, NegatesCostsAndRescalesRows) {
  const Tabular table =
      read(replaced(kHeader, "reward", "cost") + kBody + "O:go:a 0.49995 0.49995 R:*:*:*:* 3");
  EXPECT_THAT(table.rewards, near({-3, -3, -3}));
  EXPECT_DOUBLE_EQ(table.emission(0, 0).at(1), 0.5);
}

TEST(PomdpFile, ReadsTheSameHoweverItWasSaved) {
  const std::string clean(kTiger);
  for (const std::string& text :
       {boost::replace_all_copy(clean, "\n", "\r\n"),
        boost::replace_all_copy("#\n" + clean, "\n", "\r"),
        boost::replace_all_copy(clean, " ", "\t"), boost::replace_all_copy(clean, "\n", " "),
        "\xEF\xBB\xBF" + clean, "# caf\xC3\xA9\n" + clean, "# caf\xE9\n" + clean,
        clean.substr(0, clean.size() - 1), clean + "# no newline"}) {
    expect_same(read(text), read(clean));
  }
}

TEST(PomdpFile, NamesTheLineAndTheCauseOfAFault) {
  const std::string good = kHeader + kBody;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "sample:1: expected the header 'discount:'"},
      {replaced(good, "values: reward\n", ""), "sample:5: expected the header 'values:'"},
      {replaced(good, "0.9", "0,9"), "sample:1: expected a discount from 0 to 1; got \"0,9\""},
      {replaced(good, "0.9", "1.1"), "sample:1: expected a discount"},
      {replaced(good, "a b c", "a b a"), "sample:3: the name \"a\" is declared twice"},
      {replaced(good, "a b c", "0"), "sample:3: expected a count from 1"},
      {replaced(good, "a b c", "a reset"), "sample:3: 'reset' is a keyword"},
      {replaced(good, "a b c", "a \x1b[2J"), R"(got "\x1b[2J")"},
      {kHeader + "start: 0.5 0.4 0\n" + kBody, "sample:6: the start belief sums to 0.9, not 1"},
      {kHeader + "start exclude: a b c\n" + kBody, "excludes every state"},
      {good + "T: go : b : a 0.5",
       R"(sample:8: the row of T for action "go", state "b" sums to 1.5)"},
      {kHeader + "T: go identity",
       R"(the row of O for action "go", next state "a" is never given)"},
      {good + "T: go : d : a 1", "sample:8: expected a declared state; got \"d\""},
      {good + "T: go : 3 : a 1", "sample:8: there is no state 3"},
      {good + "T: go : a\n1 0", "sample:8: this entry needs 3 numbers, and has 2"},
      {good + "T: go : a -1 1 1", "sample:8: the probability -1 is negative"},
      {good + "T: go reset", "sample:8: reset stands only for one row"},
      {good + "O: go identity", "sample:8: identity needs a square matrix"},
      {good + "R: go : a : a : x nan", "sample:8: expected a number"},
      {good + "R: go : a : a : x 1e30", "past the limit"},
      {good + "OO: go uniform", "sample:8: \"OO\" is no part of the format"},
      {good + "start: a", "sample:8: 'start' may come only once"},
      {"\xFF\xFE" + good, "UTF-16"},
  };
  for (const auto& [text, message] : faults) {
    EXPECT_THAT([&text = text] { read(text); }, refuses(message)) << text;
  }
}

TEST(PomdpFile, RefusesWhatIsPastALimit) {
  EXPECT_THAT([] { read(replaced(kHeader, "a b c", "99999999999999999999")); },
              refuses("sample:3: the model has at least 1e+20 pairs"));
  EXPECT_THAT([] { read("states: 100000 actions: 1000"); }, refuses("the limit is 16777216"));
  EXPECT_THAT([] { read(replaced(kHeader, "a b c", "20000") + "T: go uniform O: go uniform"); },
              refuses("400000000 nonzero probabilities"));
}

TEST(PomdpFile, WildcardsAreNotDenseInStates) {
  const Tabular table =
      read(replaced(kHeader, "a b c", "200000") + "T:*:*:* 0 T:*:*:7 1 O:* uniform R:*:*:7:y 4");
  EXPECT_EQ(table.transitions.entries(), 200000U);
  EXPECT_EQ(table.reward(199999, 0), 2);
}

TEST(PomdpFile, ReadsBackWhatItWrote) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    const Tabular table =
        random_table(seed, 1 + (seed % 7), 1 + (seed % 3), 1 + (seed % 4), (seed % 11) / 10.0);
    expect_same(read(written(table)), table);
  }
}

// The reference is a dense array, overwritten entry by entry.
TEST(PomdpFile, RandomRewardEntriesMatchADenseTable) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Tabular table = random_table(seed, 3, 3, 3, 0.9);
    std::string text = written(table) + "R:*:*:*:* 0\n";
    std::array<double, 81> cells{};
    std::mt19937 engine(seed);
    for (int entry = 1; entry <= 12; ++entry) {
      std::array<unsigned, 4> tokens{};
      text += "R";
      for (unsigned& token : tokens)
        text += (token = engine() % 6) < 3 ? fmt::format(":{}", token) : ":*";
      text += fmt::format(" {}\n", entry);
      for (unsigned cell = 0; cell < cells.size(); ++cell) {
        const std::array<unsigned, 4> digits = {cell / 27, cell / 9 % 3, cell / 3 % 3, cell % 3};
        if (std::ranges::equal(tokens, digits, [](unsigned token, unsigned digit) {
              return token >= 3 || token == digit;
            }))
          cells[cell] = entry;
      }
    }
    std::vector<double> expected(9);
    for (int cell = 0; cell < 81; ++cell) {
      expected[cell / 9] += cells[cell] * table.transitions.row(cell / 9).at(cell / 3 % 3) *
                            table.emission(cell / 3 % 3, cell / 27).at(cell % 3);
    }
    EXPECT_THAT(read(text).rewards, near(expected)) << text;
  }
}

TEST(PomdpFile, WritesAwkwardNamesAsComments) {
  Tabular table = read(kTiger);
  table.action_names = {"a\nR: 0 : 0 : * : * 99", "reset", "3"};
  const Tabular again = read(written(table));
  expect_same(again, table);
  EXPECT_THAT(again.action_names, ElementsAre());
  EXPECT_THAT(again.state_names, ElementsAre("left", "right"));
}

TEST(PomdpFile, DamagedFilesAreReadOrRefused) {
  const std::array<std::string_view, 12> pieces = {":", "*", "#",     "\n",    "-",    "1e400",
                                                   "7", "T", "start", "reset", "\xFF", ""};
  std::mt19937 engine(1);
  int refused = 0;
  constexpr int kFiles = 1000;
  for (int file = 0; file < kFiles; ++file) {
    std::string text(file % 4 == 0 ? kRooms : kTiger);
    text.replace(engine() % text.size(), engine() % 4, pieces[engine() % pieces.size()]);
    try {
      const Tabular table = read(text);
      EXPECT_NEAR(std::reduce(table.transitions.values.begin(), table.transitions.values.end()),
                  table.pairs(), 1e-9);
    } catch (const UsageError& error) {
      EXPECT_THAT(error.what(), testing::ContainsRegex("^sample:[0-9]+: "));
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(kFiles)));
}

}  // namespace
}  // namespace fogbench::samples
