#include "fogbench/bench/study/text.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <utility>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

struct Unit {
  double size;
  std::string_view suffix;
};

// In the largest unit that leaves at least 1. `units` go from small to large.
std::string with_unit(double value, std::initializer_list<Unit> units) {
  if (std::isnan(value)) return "n/a";
  Unit chosen = *units.begin();
  for (const Unit& unit : units) {
    if (value >= 0.9995 * unit.size) chosen = unit;
  }
  const double scaled = value / chosen.size;
  return (scaled < 999.5 ? fmt::format("{:.3g}", scaled) : fmt::format("{:.0f}", scaled)) +
         std::string(chosen.suffix);
}

std::size_t characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t index = 0; index < text.size(); ++index) {
    auto code = static_cast<unsigned char>(text[index]);
    // The second set of controls, U+0080 to U+009F, takes two bytes.
    const bool wide = code == 0xc2 && index + 1 < text.size() && (text[index + 1] & 0xe0) == 0x80;
    if (wide) code = text[++index];
    if (wide || code < 0x20 || code == 0x7f) {
      shown += fmt::format("\\x{:02x}", code);
    } else {
      shown += text[index];
    }
  }
  return shown;
}

void tell(std::string_view message) {
  // On a terminal, take the place of any progress bar.
  const std::string_view clear = isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "";
  std::fputs(fmt::format("{}fogbench: {}\n", clear, printable(message)).c_str(), stderr);
}

std::string duration_text(double seconds) {
  return with_unit(
      seconds,
      {{1e-9, " ns"}, {1e-6, " us"}, {1e-3, " ms"}, {1, " s"}, {60, " min"}, {3600, " h"}});
}

std::string count_text(double count) {
  return with_unit(count, {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}});
}

std::string fixed_text(double value, int decimals) {
  return std::isnan(value) ? "n/a" : fmt::format("{:.{}f}", value, decimals);
}

std::string interval_text(double low, double high, int decimals) {
  return std::isnan(low) ? "n/a" : fmt::format("[{0:.{2}f}, {1:.{2}f}]", low, high, decimals);
}

std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t lowest,
                           std::int64_t highest) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number != std::floor(*number) || *number < static_cast<double>(lowest) ||
      *number > static_cast<double>(highest)) {
    throw UsageError(
        fmt::format("{} must be an integer from {} to {}; got '{}'", what, lowest, highest, text));
  }
  return static_cast<std::int64_t>(*number);
}

Table::Table(std::vector<std::string> headings, std::size_t text_columns)
    : text_columns_(text_columns) {
  if (!headings.empty()) add(std::move(headings));
}

void Table::add(std::vector<std::string> row) {
  for (std::string& entry : row) entry = printable(entry);
  rows_.push_back(std::move(row));
}

std::string Table::text() const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string gap(widths[column] - characters(row[column]), ' ');
      line += (column < text_columns_ ? row[column] + gap : gap + row[column]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace fogbench
