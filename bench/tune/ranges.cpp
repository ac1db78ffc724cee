#include "fogbench/bench/tune/ranges.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <nlohmann/json.hpp>
#include <numeric>
#include <tuple>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

using OptionKind = OptionSpec::Kind;

std::string with_option(const std::string& solver, const Range& range, const std::string& value) {
  const char joint = solver.contains(':') ? ',' : ':';
  return fmt::format("{}{}{}={}", solver, joint, range.option, value);
}

// Even as "auto", which Options does not count as given.
bool is_written(const std::string& solver, const std::string& option) {
  const std::string written = boost::erase_all_copy(',' + std::string(Spec(solver).options), " ");
  return written.contains(',' + option + '=');
}

std::optional<Range> described(const OptionSpec& spec, const Json& usual) {
  if (!spec.tuning || spec.kind == OptionKind::kText) return std::nullopt;
  if (spec.kind == OptionKind::kChoice) return Range{spec.name, spec.choices};
  if (spec.tuning->relative && !usual.is_number()) return std::nullopt;
  const double scale = spec.tuning->relative ? usual.get<double>() : 1;
  const auto [one, other] =
      std::minmax({scale * spec.tuning->lowest, scale * spec.tuning->highest});
  Range range{spec.name,
              {},
              std::max(one, spec.lowest),
              std::min(other, spec.highest),
              spec.kind == OptionKind::kInteger};
  if (range.whole) {
    range.lowest = std::round(range.lowest);
    range.highest = std::round(range.highest);
  }
  return range.lowest < range.highest ? std::optional(range) : std::nullopt;
}

Range checked(const std::string& solver, const OptionSpec& spec, Range range) {
  range.whole = spec.kind == OptionKind::kInteger;
  std::vector<std::string> values = range.choices;
  if (values.empty()) values = {fmt::to_string(range.lowest), fmt::to_string(range.highest)};
  for (const std::string& value : values) {
    std::ignore = Registry<SolverEntry>::configure(with_option(solver, range, value));
  }
  return range;
}

}  // namespace

Range Range::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  Range range{boost::trim_copy(std::string(text.substr(0, equals)))};
  const std::string values(equals == std::string_view::npos ? "" : text.substr(equals + 1));
  if (const std::size_t dots = values.find(".."); dots != std::string::npos) {
    const auto lowest = parse_number(boost::trim_copy(values.substr(0, dots)));
    const auto highest = parse_number(boost::trim_copy(values.substr(dots + 2)));
    if (lowest && highest && *lowest < *highest) return {range.option, {}, *lowest, *highest};
  } else {
    boost::split(range.choices, values, [](char letter) { return letter == ','; });
    for (std::string& choice : range.choices) boost::trim(choice);
    if (range.choices.size() > 1) return range;
  }
  throw UsageError(fmt::format(
      "a range is OPTION=LOW..HIGH or OPTION=A,B,..., such as exploration=1..100; got '{}'", text));
}

std::string Range::text() const {
  return choices.empty() ? fmt::format("{:.7g}..{:.7g}", lowest, highest)
                         : fmt::to_string(fmt::join(choices, ","));
}

std::string Range::at(double share) const {
  if (!choices.empty()) {
    return choices[static_cast<std::size_t>(share * static_cast<double>(choices.size()))];
  }
  // Each whole number has the stretch up to the next.
  const double end = whole ? highest + 1 : highest;
  const double value =
      lowest > 0 ? lowest * std::pow(end / lowest, share) : std::lerp(lowest, end, share);
  if (whole) return fmt::format("{:.0f}", std::clamp(std::floor(value), lowest, highest));
  // Three digits, or more if the range is narrow: 0.995 in 0.99..0.999.
  const double extra = std::log10(std::abs(value) / (highest - lowest));
  const int digits = 3 + static_cast<int>(std::clamp(extra, 0.0, 12.0));
  const double rounded = parse_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
  return fmt::to_string(std::clamp(rounded, lowest, highest));
}

std::vector<Range> ranges_of(const std::string& solver, const Json& defaults,
                             const std::vector<Range>& asked) {
  std::vector<Range> ranges;
  for (const OptionSpec& spec : Registry<SolverEntry>::configure(solver).entry->about.options) {
    if (is_written(solver, spec.name)) continue;
    if (const auto own = std::ranges::find(asked, spec.name, &Range::option); own != asked.end()) {
      ranges.push_back(checked(solver, spec, *own));
    } else if (const auto range = described(spec, defaults.value(spec.name, Json()))) {
      ranges.push_back(*range);
    }
  }
  return ranges;
}

std::vector<std::string> draw_candidates(const std::string& solver,
                                         const std::vector<Range>& ranges, std::size_t count,
                                         Stream stream) {
  std::vector<std::string> texts(count, solver);
  for (std::size_t axis = 0; axis < ranges.size(); ++axis) {
    const Stream own = stream.child(axis);
    std::vector<std::size_t> parts(count);
    std::iota(parts.begin(), parts.end(), 0);
    std::ranges::sort(parts, {}, [&](std::size_t part) { return own.child(part).bits(); });
    for (std::size_t index = 0; index < count; ++index) {
      const double place = static_cast<double>(parts[index]) + own.child(count + index).unit();
      const double share = std::min(place / static_cast<double>(count), 1 - 0x1p-32);
      texts[index] = with_option(texts[index], ranges[axis], ranges[axis].at(share));
    }
  }
  std::ranges::sort(texts);
  texts.erase(std::unique(texts.begin(), texts.end()), texts.end());
  return texts;
}

}  // namespace fogbench
