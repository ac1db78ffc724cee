#include <fmt/format.h>

#include <cstdio>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/files.hpp"

namespace fogbench {
namespace {

std::string value_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  return to_line(value);
}

void add_values(Table& table, const std::string& prefix, const Json& object) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object()) {
      add_values(table, prefix + key + '.', value);
    } else {
      table.add({prefix + key, value_text(value)});
    }
  }
}

}  // namespace

void Output::print(const Json& object, std::string_view table) const {
  const std::string text = as_json_ ? to_page(object) : std::string(table);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_errno("cannot write to standard output");
  }
}

std::string Output::table_of(const Json& object) {
  Table table({}, 2);
  add_values(table, "", object);
  return table.text();
}

}  // namespace fogbench
