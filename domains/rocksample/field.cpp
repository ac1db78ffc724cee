#include "fogbench/domains/rocksample/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <string>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench::rocksample {

// (7,8) is from Smith and Simmons (2004). (11,11) is from Silver and Veness's code (2010), and
// (15,15) is what that code draws with glibc and GCC on x86-64.
Layout standard_layout(int size, int rocks) {
  if (size == 7 && rocks == 8) return parse_layout("2:0/0:1/3:1/6:3/2:4/3:4/5:5/1:6", size);
  if (size == 11 && rocks == 11) {
    return parse_layout("0:3/0:7/1:8/2:4/3:3/3:8/4:3/5:8/6:1/9:3/9:9", size);
  }
  if (size == 15 && rocks == 15) {
    return parse_layout("1:13/10:12/10:8/12:1/1:9/7:2/4:5/1:8/6:0/1:7/8:11/9:12/5:2/13:2/10:7",
                        size);
  }
  return {};
}

Layout random_layout(int size, int rocks, Stream stream) {
  if (rocks > size * size) {
    throw UsageError(fmt::format("{} rocks do not fit on a grid of size {}; the most is {}", rocks,
                                 size, size * size));
  }
  Layout layout;
  for (std::uint64_t attempt = 0; std::ssize(layout) < rocks; ++attempt) {
    const auto cell = static_cast<int>(stream.child(attempt).unit() * size * size);
    const Point<> rock{cell % size, cell / size};
    if (std::ranges::count(layout, rock) == 0) layout.push_back(rock);
  }
  return layout;
}

Layout parse_layout(std::string_view text, int size) {
  std::vector<std::string> cells;
  boost::split(cells, text, [](char letter) { return letter == '/'; });
  Layout layout;
  for (const std::string& cell : cells) {
    const auto coordinate = [&](const std::string& digits) {
      const double value = parse_number(boost::trim_copy(digits)).value_or(-1);
      if (value < 0 || value >= size || value != std::floor(value)) {
        throw UsageError(
            fmt::format("layout must be standard, random, or cells such as 2:0/0:1 with x and y "
                        "from 0 to {}; got '{}'",
                        size - 1, cell));
      }
      return static_cast<int>(value);
    };
    const std::size_t colon = cell.find(':');
    const Point<> rock{coordinate(cell.substr(0, colon)),
                       coordinate(colon == std::string::npos ? "" : cell.substr(colon + 1))};
    if (std::ranges::count(layout, rock) != 0) {
      throw UsageError(fmt::format("layout has two rocks on cell {}", cell));
    }
    layout.push_back(rock);
  }
  return layout;
}

}  // namespace fogbench::rocksample
