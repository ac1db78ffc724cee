#include <gmock/gmock.h>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/symbolic/macros/macro_model.hpp"
#include "fogbench/solvers/symbolic/relational/scenes.hpp"

namespace fogbench::symbolic {
namespace {

std::string rewritten(std::string_view domain, const std::string& text) {
  const auto model = Domain(domain).model();
  std::string lines;
  for (const Rule& rule : read_rules({"f", text}, model->relations()->vocabulary())) {
    lines += to_text(rule, model->relations()->vocabulary());
  }
  return lines;
}

template <class Read>
void expect_fault(const Read& read, const std::string& start, const std::string& cause) {
  EXPECT_THAT(read, testing::ThrowsMessage<UsageError>(
                        testing::AllOf(testing::StartsWith(start), testing::HasSubstr(cause))));
}

TEST(RuleText, ReadsWhatItWrites) {
  for (const char* text :
       {"init east :- good(X) >= 30%, nearest(X), delta_x(X) >= 1.", "east.",
        "contd check(X) :- good(X) < 90%, not sampled(X), dist(X) = 0, num_sampled <= 24."}) {
    EXPECT_EQ(rewritten("rocksample", text), text);
  }
}

TEST(RuleText, TakesRulesAsPeopleTypeThem) {
  EXPECT_EQ(rewritten("rocksample",
                      "\xEF\xBB\xBF% In Prolog's way\r\n  west:-good( Rock )>69 %,\r\n\t"
                      "delta_x(Rock)\xC2\xA0< +0. # and ours\r\nsample :- dist(R) =< 0.% done"),
            "west :- good(X) >= 70%, delta_x(X) <= -1.sample :- dist(X) <= 0.");
  EXPECT_EQ(rewritten("blocks-world:goal=on-ab", "move(a, B) :- on(B, _)."),
            "move(X, Y) :- X = a, on(Y, _).");
}

TEST(RuleText, AMistakeIsReportedWithItsLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"eats.", "no action \"eats\"; it has north"},
           {"east :- goood(X).", "no fact \"goood\""},
           {"east :- good(X)\nwest.", "a comma or a full stop"},
           {"east :- good(X) >= 0.7.", "such as 70%"},
           {"east :- good(X) >= 70.", "such as 70%"},
           {"east :- dist(X).", "is a number"},
           {"east :- dist(X) < 1.5.", "whole number"},
           {"east :- dist(X) < 99999999999.", "whole number"},
           {"east :- sampled(X) > 0.", "true or false"},
           {"east :- not dist(X) > 1.", "'not' goes with"},
           {"east(X).", "takes 0 arguments"},
           {"check.", "takes 1 argument"},
           {"check(r1).", "no named object"},
           {"east :- nearest(X).", "no variable that the rule has used"},
           {"east :- good(A), good(B), good(C).", "the limit is 2"},
           {"east :- good(A), good(B).", "at most one variable"},
           {"east :- good(_).", "use a variable"},
           {"toward(X).", "for relational policies"},
           {"east :- dist(X) \xE2\x89\xA5 1.", "is a number"},
           {"east :-", "no fact"}}) {
    SCOPED_TRACE(text);
    const Source source("f", "# A comment\nwest.\n" + text);
    expect_fault([&] { with_macros(*Domain("rocksample").model(), source); }, "f:3: ", cause);
  }
  const auto pocman = Domain("pocman").model();
  const auto as_policy = [&](const std::string& text) {
    return [=] { read_policy({"f", text}, pocman->relations()->vocabulary()); };
  };
  expect_fault(as_policy("# Nothing"), "f:1: ", "no rule");
  expect_fault(as_policy("\nto_dot(X) :- edible(X)."), "f:2: ", "is a dot, where a ghost");
  expect_fault(as_policy("init move(X)."), "f:1: ", "for macros");
}

}  // namespace
}  // namespace fogbench::symbolic
