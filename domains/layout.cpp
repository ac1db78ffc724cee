#include "fogbench/domains/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

Layout random_layout(const LayoutRules& rules, int count, Stream stream) {
  const auto [columns, rows] = rules.extent;
  const int room = (columns * rows) - static_cast<int>(rules.kept_clear.size());
  if (count > room) {
    throw UsageError(fmt::format("{} {} do not fit on a grid of {} by {}; the most is {}", count,
                                 rules.things, columns, rows, room));
  }
  Layout layout;
  for (std::uint64_t attempt = 0; std::ssize(layout) < count; ++attempt) {
    const auto index = static_cast<int>(stream.child(attempt).unit() * columns * rows);
    const Point<> cell{index % columns, index / columns};
    if (std::ranges::contains(layout, cell) || std::ranges::contains(rules.kept_clear, cell))
      continue;
    layout.push_back(cell);
  }
  return layout;
}

Layout parse_layout(const LayoutRules& rules, std::string_view text) {
  std::vector<std::string> cells;
  boost::split(cells, text, [](char letter) { return letter == '/'; });
  if (std::ssize(cells) > rules.most_count) {
    throw UsageError(fmt::format("the layout lists {} {}; the most is {}", cells.size(),
                                 rules.things, rules.most_count));
  }
  Layout layout;
  for (const std::string& cell : cells) {
    const auto coordinate = [&](const std::string& digits, int size) {
      const double value = parse_number(boost::trim_copy(digits)).value_or(-1);
      if (value < 0 || value >= size || value != std::floor(value)) {
        throw UsageError(
            fmt::format("layout must be standard, random, or cells such as 2:0/0:1 with x from 0 "
                        "to {} and y from 0 to {}; got '{}'",
                        rules.extent.x - 1, rules.extent.y - 1, cell));
      }
      return static_cast<int>(value);
    };
    const std::size_t colon = cell.find(':');
    const Point<> point{
        coordinate(cell.substr(0, colon), rules.extent.x),
        coordinate(colon == std::string::npos ? "" : cell.substr(colon + 1), rules.extent.y)};
    if (std::ranges::contains(layout, point)) {
      throw UsageError(fmt::format("layout has two {} on cell {}", rules.things, cell));
    }
    layout.push_back(point);
  }
  return layout;
}

}  // namespace

OptionSpec layout_option() {
  return text_option("layout", Auto(),
                     "standard, random, or cells such as 2:0/0:1; auto is as the variant's "
                     "published figures have it");
}

OptionSpec layout_seed_option() {
  return integer_option("layout_seed", Auto(), 0, 1'000'000'000,
                        "Fixes a random layout; auto draws one for each episode");
}

ChosenLayout choose_layout(const LayoutRules& rules, Options& options, Stream episode) {
  const bool seeded = !options.is_auto("layout_seed");
  if (seeded && options.resolve<std::string>("layout", "random") != "random") {
    throw UsageError("layout_seed goes with layout=random only");
  }
  const std::string written = options.is_auto("layout") ? "" : options.get<std::string>("layout");
  if (!options.is_auto("layout") && written != "standard" && written != "random") {
    const Layout listed = parse_layout(rules, written);
    if (options.resolve<std::int64_t>(rules.things, std::ssize(listed)) != std::ssize(listed)) {
      throw UsageError(fmt::format("the layout lists {0} {1}, which must equal `{1}`",
                                   listed.size(), rules.things));
    }
    return {listed};
  }

  const auto count =
      static_cast<int>(options.resolve<std::int64_t>(rules.things, rules.usual_count));
  const std::string standard = rules.standard(count);
  const char* usual = rules.usually_standard && !standard.empty() ? "standard" : "random";
  if (options.resolve<std::string>("layout", usual) == "random") {
    const Stream stream = seeded ? Stream(options.get<std::int64_t>("layout_seed")) : episode;
    return {random_layout(rules, count, stream), !seeded};
  }
  if (standard.empty()) {
    throw UsageError(
        fmt::format("{} {} on a grid of {} by {} have no standard layout; use layout=random", count,
                    rules.things, rules.extent.x, rules.extent.y));
  }
  return {parse_layout(rules, standard)};
}

}  // namespace fogbench
