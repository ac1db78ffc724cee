#include "fogbench/bench/study/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/files.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {

std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_page(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json read_json(const std::filesystem::path& file) {
  constexpr std::size_t kMaxBytes = std::size_t{256} << 20;
  try {
    return Json::parse(read_file(file, kMaxBytes));
  } catch (const Json::exception& error) {
    throw UsageError(fmt::format("{} is not valid JSON: {}", file.string(), error.what()));
  }
}

double number_in(const Json& json) { return json.is_null() ? std::nan("") : json.get<double>(); }

Json json_of(const OptionValue& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return to_string(value);
}

Json json_of(const Description& about, const Options& options) {
  Json values = Json::object();
  for (const auto& [name, value] : options.values()) values[name] = json_of(value);
  return {{"name", about.name}, {"version", about.version}, {"options", values}};
}

}  // namespace fogbench
