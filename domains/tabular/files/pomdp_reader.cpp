// Cassandra's .pomdp format: five headers, an optional start belief, then T, O and R entries.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "fogbench/domains/tabular/files/factored.hpp"
#include "fogbench/domains/tabular/files/model_file.hpp"
#include "fogbench/domains/tabular/files/pomdp_tokens.hpp"

namespace fogbench {
namespace {

using Role = Variable::Role;
using Fill = Statement::Fill;

// Places in FactoredModel::variables.
constexpr int kAction = 0;
constexpr int kState = 1;
constexpr int kNext = 2;
constexpr int kObservation = 3;

constexpr std::array<std::string_view, 5> kHeaders = {"discount", "values", "states", "actions",
                                                      "observations"};

class PomdpReader {
 public:
  explicit PomdpReader(const Source& source) : source_(&source), tokens_(source.text()) {
    model_.variables = {{"action", Role::kAction},
                        {"state", Role::kState},
                        {"next state", Role::kNextState},
                        {"observation", Role::kObservation}};
  }

  Tabular read() && {
    read_headers();
    const std::size_t body = tokens_.offset();
    const std::span<const Variable> variables = model_.variables;
    source_->blame(body, [&] {
      model_.rewards.emplace_back(variables, std::vector{kAction, kState, kNext, kObservation});
    });
    model_.start.emplace_back(variables, std::vector<int>{}, kState, "the start belief", body);
    model_.transitions.emplace_back(variables, std::vector{kAction, kState}, kNext, "T", body);
    model_.emissions.emplace_back(variables, std::vector{kAction, kNext}, kObservation, "O", body);
    source_->blame(body, [&] { read_start(); });
    while (!tokens_.peek().empty()) source_->blame(tokens_.offset(), [&] { read_entry(); });
    return flatten(model_, *source_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const { source_->fail(tokens_.offset(), cause); }

  [[noreturn]] void expected(std::string_view what) const {
    const std::string_view word = tokens_.peek();
    fail(fmt::format("expected {}; got {}", what,
                     word.empty() ? "the end of the file" : quote(word)));
  }

  void take_colon() {
    if (!tokens_.accept(":")) expected("a colon");
  }

  // Whether a list ends here, because the next statement or the end of the file has come.
  [[nodiscard]] bool at_statement() const {
    return tokens_.peek().empty() || tokens_.peek() == "start" || tokens_.peek_second() == ":";
  }

  void read_headers() {
    std::set<std::string_view> seen;
    while (std::ranges::contains(kHeaders, tokens_.peek())) {
      const std::size_t offset = tokens_.offset();
      if (!seen.insert(tokens_.peek()).second)
        fail(fmt::format("'{}:' is given twice", tokens_.peek()));
      const std::string_view header = tokens_.take();
      take_colon();
      source_->blame(offset, [&] { read_header(header); });
    }
    for (const std::string_view header : kHeaders) {
      if (seen.contains(header)) continue;
      expected(fmt::format("the header '{}:'{}", header,
                           header == "observations" ? ", without which the file is no POMDP" : ""));
    }
    model_.variables[kNext] = model_.variables[kState];
    model_.variables[kNext].name = "next state";
    model_.variables[kNext].role = Role::kNextState;
  }

  void read_header(std::string_view header) {
    if (header == "discount") {
      model_.discount = read_real(tokens_.peek()).value_or(-1);
      if (model_.discount < 0 || model_.discount > 1) expected("a discount from 0 to 1");
      tokens_.take();
    } else if (header == "values") {
      costs_ = tokens_.accept("cost");
      if (!costs_ && !tokens_.accept("reward")) expected("'reward' or 'cost'");
    } else if (header == "states") {
      read_values(kState);
    } else {
      read_values(header == "actions" ? kAction : kObservation);
    }
  }

  void read_values(int which) {
    Variable& variable = model_.variables[which];
    const std::optional<double> count = read_whole(tokens_.peek());
    if (count.value_or(0) == 0) {
      while (variable.size() == 0 || !at_statement()) {
        if (is_pomdp_keyword(tokens_.peek())) {
          fail(fmt::format("'{}' is a keyword: it cannot be a name, and a header needs a colon",
                           tokens_.peek()));
        }
        if (!is_pomdp_name(tokens_.peek())) {
          expected(
              "a count from 1, or names made of an ASCII letter and then letters, digits, _ or -");
        }
        source_->blame(tokens_.offset(), [&] { variable.add_value(tokens_.take()); });
      }
    }
    const auto size = [&](int other) {
      return other == which && count ? *count : std::max(1.0, 1.0 * model_.variables[other].size());
    };
    check_table_size(size(kState), size(kAction), size(kObservation));
    if (count) {
      variable.number_values(static_cast<int>(*count), "");
      tokens_.take();
    }
  }

  // A name, or an index even where there are names.
  int take_value(int which) {
    const Variable& variable = model_.variables[which];
    const std::optional<double> index = read_whole(tokens_.peek());
    if (index && *index >= variable.size()) {
      fail(fmt::format("there is no {} {}: indices run from 0 to {}", variable.name, *index,
                       variable.size() - 1));
    }
    const std::optional<int> value =
        index ? static_cast<int>(*index) : variable.find(tokens_.peek());
    if (!value) expected(fmt::format("a declared {}", variable.name));
    tokens_.take();
    return *value;
  }

  std::vector<double> take_numbers() {
    std::vector<double> numbers;
    for (; const auto number = read_real(tokens_.peek()); tokens_.take())
      numbers.push_back(*number);
    if (!at_statement()) expected("a number or the next entry");
    return numbers;
  }

  // Uniform over the listed states, or over the others.
  std::vector<double> take_start_set(bool listed) {
    std::vector<double> belief(model_.variables[kState].size(), listed ? 0 : 1);
    if (at_statement()) expected("a start belief");
    while (!at_statement()) belief[take_value(kState)] = listed ? 1 : 0;
    const auto count = static_cast<double>(std::ranges::count(belief, 1));
    if (count == 0) throw UsageError("the start belief excludes every state");
    for (double& probability : belief) probability /= count;
    return belief;
  }

  // A lone whole number is an index, unless it can be the whole belief.
  [[nodiscard]] bool at_start_probabilities() const {
    if (!read_real(tokens_.peek())) return false;
    const std::optional<double> index = read_whole(tokens_.peek());
    return !index || read_real(tokens_.peek_second()) ||
           (*index == 1 && model_.variables[kState].size() == 1);
  }

  void read_start() {
    start_ = {.pattern = {Statement::kEach}, .fill = Fill::kUniform, .offset = tokens_.offset()};
    if (tokens_.accept("start")) {
      const bool exclude = tokens_.accept("exclude");
      const bool is_set = exclude || tokens_.accept("include");
      take_colon();
      if (is_set || !tokens_.accept("uniform")) {
        start_.fill = Fill::kNumbers;
        start_.numbers =
            !is_set && at_start_probabilities() ? take_numbers() : take_start_set(!exclude);
      }
    }
    model_.start.front().write(start_);
  }

  // Reads as many of the axes as the entry names; it lists numbers for the rest.
  Statement take_pattern(std::initializer_list<int> axes) {
    Statement statement{.pattern = {}, .offset = tokens_.offset()};
    tokens_.take();
    take_colon();
    for (const int axis : axes) {
      if (!statement.pattern.empty() && !tokens_.accept(":")) break;
      statement.pattern.push_back(tokens_.accept("*") ? Statement::kAll : take_value(axis));
    }
    if (statement.pattern.size() == axes.size()) tokens_.accept(":");
    statement.pattern.resize(axes.size(), Statement::kEach);
    return statement;
  }

  void read_probabilities(Conditional& table) {
    Statement statement = take_pattern({kAction, table.parents().back(), table.child()});
    const auto listed_axes = std::ranges::count(statement.pattern, Statement::kEach);
    if (listed_axes > 0 && tokens_.accept("uniform")) {
      statement.fill = Fill::kUniform;
      // All rows are alike, so they may share one edit.
      std::ranges::replace(statement.pattern, Statement::kEach, Statement::kAll);
    } else if (tokens_.accept("identity")) {
      statement.fill = Fill::kIdentity;
    } else if (tokens_.accept("reset")) {
      if (listed_axes != 1 || table.child() != kNext)
        throw UsageError("reset stands only for one row of T");
      statement.fill = start_.fill;
      statement.numbers = start_.numbers;
    } else {
      statement.numbers = take_numbers();
    }
    table.write(statement);
  }

  void read_rewards() {
    Statement statement = take_pattern({kAction, kState, kNext, kObservation});
    if (statement.pattern[1] == Statement::kEach) expected("a colon and a state");
    statement.numbers = take_numbers();
    if (costs_) {
      for (double& number : statement.numbers) number = -number;
    }
    model_.rewards.front().write(statement);
  }

  void read_entry() {
    const std::string_view word = tokens_.peek();
    if (word == "T") {
      read_probabilities(model_.transitions.front());
    } else if (word == "O") {
      read_probabilities(model_.emissions.front());
    } else if (word == "R") {
      read_rewards();
    } else if (word == "start" || std::ranges::contains(kHeaders, word)) {
      fail(fmt::format("'{}' may come only once, before the T, O and R entries", word));
    } else if (tokens_.peek_second() == ":") {
      fail(fmt::format("{} is no part of the format, whose entries are T, O and R", quote(word)));
    } else {
      expected("a T, O or R entry");
    }
  }

  const Source* source_;
  PomdpTokens tokens_;
  FactoredModel model_;
  bool costs_ = false;
  Statement start_;
};

}  // namespace

Tabular read_pomdp(const Source& source) { return PomdpReader(source).read(); }

}  // namespace fogbench
