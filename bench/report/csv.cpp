#include "fogbench/bench/report/csv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

std::string text_field(std::string_view text) {
  constexpr std::string_view kFormulaStarts = "=+-@";
  std::string field = "\"";
  bool at_start = true;
  for (const char letter : printable(text)) {
    if (at_start && kFormulaStarts.contains(letter)) field += '\'';
    field.append(letter == '"' ? 2 : 1, letter);
    // Where the decimal mark is a comma, spreadsheets start a new cell at a semicolon.
    at_start = letter == ';' || (at_start && (letter == ' ' || letter == '"'));
  }
  return field + '"';
}

std::string field_of(const Json& value) {
  if (value.is_string()) return text_field(value.get<std::string>());
  if (value.is_array()) {
    return text_field(fmt::to_string(fmt::join(value.get<std::vector<std::string>>(), "; ")));
  }
  const std::string text = to_line(value);
  return text == "null" ? "" : text;
}

class Sheet {
 public:
  void add_row(const Json& record) {
    rows_.emplace_back();
    add_fields("", record);
  }

  [[nodiscard]] std::string text() {
    std::string lines = fmt::format("{}\n", fmt::join(headings_, ","));
    for (std::vector<std::string>& row : rows_) {
      row.resize(headings_.size());
      lines += fmt::format("{}\n", fmt::join(row, ","));
    }
    return lines;
  }

 private:
  // Nested keys are joined by dots. Options, parts by CPU and series of measures stay in the JSON.
  void add_fields(const std::string& prefix, const Json& object) {
    for (const auto& [key, value] : object.items()) {
      if ((prefix.empty() && (key == "resolved" || key == "by_cpu")) || key.ends_with(']'))
        continue;
      if (value.is_object()) {
        add_fields(prefix + key + '.', value);
        continue;
      }
      const auto [column, is_new] = columns_.try_emplace(prefix + key, headings_.size());
      if (is_new) headings_.push_back(text_field(column->first));
      rows_.back().resize(headings_.size());
      rows_.back()[column->second] = field_of(value);
    }
  }

  std::map<std::string, std::size_t> columns_;
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace

std::string as_csv(const Json& records) {
  Sheet sheet;
  for (const Json& record : records) sheet.add_row(record);
  return sheet.text();
}

}  // namespace fogbench
