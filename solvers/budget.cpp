#include "fogbench/solvers/budget.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

struct Unit {
  std::string_view suffix;
  Budget::Kind kind;
  double size;  // In nanoseconds for time, so that "0.01s" and "10ms" are one budget.
};

// "s" comes last, since it ends most of the others.
constexpr std::array kUnits = {
    Unit{"sims", Budget::Kind::kSimulations, 1}, Unit{"steps", Budget::Kind::kSteps, 1},
    Unit{"us", Budget::Kind::kSeconds, 1e3},     Unit{"µs", Budget::Kind::kSeconds, 1e3},
    Unit{"ms", Budget::Kind::kSeconds, 1e6},     Unit{"min", Budget::Kind::kSeconds, 60e9},
    Unit{"s", Budget::Kind::kSeconds, 1e9}};

constexpr double kMaxSeconds = 7 * 24 * 3600;
constexpr double kMaxSteps = 1e12;

Budget checked(std::string_view text, const Unit& unit, double number) {
  if (unit.kind == Budget::Kind::kSeconds) {
    const double seconds = std::round(number * unit.size) / 1e9;
    if (seconds < 1e-6 || seconds > kMaxSeconds) {
      throw UsageError(fmt::format("budget '{}' must be from 1us to {}s", text, kMaxSeconds));
    }
    return {unit.kind, seconds};
  }
  const double most = unit.kind == Budget::Kind::kSteps ? kMaxSteps : Budget::kMaxSimulations;
  if (number < 1 || number > most || number != std::floor(number)) {
    throw UsageError(fmt::format("budget '{}' must be a whole number of {} from 1 to {}", text,
                                 unit.suffix, most));
  }
  return {unit.kind, number};
}

}  // namespace

Budget Budget::parse(std::string_view text) {
  for (const Unit& unit : kUnits) {
    if (!text.ends_with(unit.suffix)) continue;
    const std::string digits(text.substr(0, text.size() - unit.suffix.size()));
    if (const auto number = parse_number(boost::trim_copy(digits))) {
      return checked(text, unit, *number);
    }
  }
  throw UsageError(
      fmt::format("budget '{}' must be a number and a unit (us, ms, s, min, sims or steps), "
                  "such as 10ms, 65536sims or 1e6steps",
                  text));
}

std::string Budget::text() const {
  if (kind == Kind::kSimulations) return fmt::format("{}sims", amount);
  if (kind == Kind::kSteps) return fmt::format("{}steps", amount);
  const double nanoseconds = std::round(amount * 1e9);
  if (amount < 1e-3) return fmt::format("{}us", nanoseconds / 1e3);
  if (amount < 1) return fmt::format("{}ms", nanoseconds / 1e6);
  return fmt::format("{}s", amount);
}

}  // namespace fogbench
