#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fogbench {

// `text` with its control characters spelled out, so that it cannot steer a terminal or break a
// table's line.
std::string printable(std::string_view text);

// Prints a line for the user on standard error.
void tell(std::string_view message);

// Three significant digits and a unit, such as "1.25 ms" or "3.5 min"; "n/a" for NaN.
std::string duration_text(double seconds);

// Three significant digits and a prefix, such as "4.1M"; "n/a" for NaN.
std::string count_text(double count);

// "n/a" for NaN.
std::string fixed_text(double value, int decimals);

// Such as "[1.25, 1.50]"; "n/a" for NaN.
std::string interval_text(double low, double high, int decimals = 2);

// The whole number in `text`, which may be written like 1e6. Otherwise throws a UsageError that
// names `what` and the range.
std::int64_t parse_integer(std::string_view what, std::string_view text, std::int64_t lowest,
                           std::int64_t highest);

// Aligned columns of plain text.
class Table {
 public:
  // The first `text_columns` are aligned left and the rest, for numbers, right.
  Table(std::vector<std::string> headings, std::size_t text_columns);

  void add(std::vector<std::string> row);
  [[nodiscard]] std::string text() const;

 private:
  std::size_t text_columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace fogbench
