#include "fogbench/domains/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>
#include <optional>
#include <set>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

using Kind = OptionSpec::Kind;

std::optional<OptionValue> read_value(const OptionSpec& spec, const std::string& text) {
  std::string lower = boost::to_lower_copy(text);
  if (lower == "auto" && std::holds_alternative<Auto>(spec.fallback)) return Auto{};
  if (spec.kind == Kind::kText) return text;
  if (spec.kind == Kind::kChoice) {
    if (!std::ranges::contains(spec.choices, lower)) return std::nullopt;
    return lower;
  }
  const std::optional<double> number = parse_number(text);
  if (!number || *number < spec.lowest || *number > spec.highest) return std::nullopt;
  if (spec.kind == Kind::kReal) return *number;
  if (*number != std::floor(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

[[noreturn]] void throw_unknown_key(std::string_view owner, std::string_view key,
                                    const std::vector<OptionSpec>& specs) {
  if (specs.empty()) throw UsageError(fmt::format("{} has no options, but got '{}'", owner, key));
  std::vector<std::string_view> names;
  names.reserve(specs.size());
  for (const OptionSpec& spec : specs) names.emplace_back(spec.name);
  throw UsageError(
      fmt::format("{} has no option '{}'; its options are {}", owner, key, fmt::join(names, ", ")));
}

}  // namespace

std::string to_string(const OptionValue& value) {
  return std::visit(
      []<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, Auto>) {
          return "auto";
        } else {
          return fmt::to_string(held);
        }
      },
      value);
}

std::string OptionSpec::valid_values() const {
  const std::string_view or_auto = std::holds_alternative<Auto>(fallback) ? ", or auto" : "";
  if (kind == Kind::kText) return fmt::format("text{}", or_auto);
  if (kind == Kind::kChoice) return fmt::format("one of {}{}", fmt::join(choices, ", "), or_auto);
  return fmt::format("{} from {} to {}{}", kind == Kind::kInteger ? "an integer" : "a number",
                     lowest, highest, or_auto);
}

OptionSpec OptionSpec::tuned(double from, double to) const {
  OptionSpec spec = *this;
  spec.tuning = {from, to};
  return spec;
}

OptionSpec OptionSpec::tuned_within(double factor) const {
  OptionSpec spec = *this;
  spec.tuning = {1 / factor, factor, true};
  return spec;
}

OptionSpec integer_option(std::string name, OptionValue fallback, std::int64_t lowest,
                          std::int64_t highest, std::string help) {
  OptionSpec spec = real_option(std::move(name), std::move(fallback), static_cast<double>(lowest),
                                static_cast<double>(highest), std::move(help));
  spec.kind = Kind::kInteger;
  return spec;
}

OptionSpec real_option(std::string name, OptionValue fallback, double lowest, double highest,
                       std::string help) {
  return {std::move(name), std::move(help), Kind::kReal, std::move(fallback), lowest, highest, {}};
}

OptionSpec choice_option(std::string name, OptionValue fallback, std::vector<std::string> choices,
                         std::string help) {
  return {std::move(name),   std::move(help), Kind::kChoice, std::move(fallback), 0, 0,
          std::move(choices)};
}

OptionSpec text_option(std::string name, OptionValue fallback, std::string help) {
  return {std::move(name), std::move(help), Kind::kText, std::move(fallback), 0, 0, {}};
}

Options::Options(std::string_view owner, const std::vector<OptionSpec>& specs,
                 std::string_view text)
    : given_(specs.size()) {
  for (const OptionSpec& spec : specs) values_.emplace_back(spec.name, spec.fallback);

  std::vector<std::string> assignments;
  boost::split(assignments, text, [](char letter) { return letter == ','; });
  std::set<std::string> seen;
  for (const std::string& assignment : assignments) {
    if (boost::trim_copy(assignment).empty()) continue;
    const std::size_t equals = assignment.find('=');
    const std::string key = boost::trim_copy(assignment.substr(0, equals));
    const auto spec = std::ranges::find(specs, key, &OptionSpec::name);
    if (spec == specs.end()) throw_unknown_key(owner, key, specs);
    if (equals == std::string::npos) {
      throw UsageError(
          fmt::format("{}: write {}=VALUE, where VALUE is {}", owner, key, spec->valid_values()));
    }
    if (!seen.insert(key).second) throw UsageError(fmt::format("{}: {} is set twice", owner, key));
    const std::string written = boost::trim_copy(assignment.substr(equals + 1));
    std::optional<OptionValue> value = read_value(*spec, written);
    if (!value) {
      throw UsageError(
          fmt::format("{}: {} must be {}; got '{}'", owner, key, spec->valid_values(), written));
    }
    values_[index_of(key)].second = std::move(*value);
    given_[index_of(key)] = !is_auto(key);
  }
}

void Options::prefer(std::string_view name, OptionValue value) {
  if (!given(name)) values_[index_of(name)].second = std::move(value);
}

void Options::prefer(const Options& others) {
  for (const auto& [name, value] : others.values_) {
    if (others.given(name)) prefer(name, value);
  }
}

std::size_t Options::index_of(std::string_view name) const {
  for (std::size_t index = 0; index < values_.size(); ++index) {
    if (values_[index].first == name) return index;
  }
  throw std::logic_error(fmt::format("option '{}' was read but never described", name));
}

}  // namespace fogbench
