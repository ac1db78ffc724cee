#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace fogbench {

// The value "auto": whoever reads the option chooses, and records the choice.
struct Auto {
  bool operator==(const Auto&) const = default;
};
using OptionValue = std::variant<Auto, std::int64_t, double, std::string>;

std::string to_string(const OptionValue& value);

// One option of a domain, a solver or a belief. Help text and checks both come from this.
struct OptionSpec {
  enum class Kind : std::uint8_t { kInteger, kReal, kChoice, kText };

  std::string name;
  std::string help;
  Kind kind = Kind::kText;
  OptionValue fallback;
  double lowest = 0;  // Numbers: the range, ends included.
  double highest = 0;
  std::vector<std::string> choices;  // Lower case; users may type either case.

  // Where a tuner should look. Options without one are not worth tuning.
  struct Tuning {
    double lowest = 0;  // Numbers: spread evenly or, if `lowest` is above 0, by ratio.
    double highest = 0;
    bool relative = false;  // The ends are factors of the option's default on the domain.
  };
  std::optional<Tuning> tuning = std::nullopt;

  // This option, to be tuned over all its values, over a range, or within a factor of its default.
  [[nodiscard]] OptionSpec tuned() const { return tuned(lowest, highest); }
  [[nodiscard]] OptionSpec tuned(double from, double to) const;
  [[nodiscard]] OptionSpec tuned_within(double factor) const;

  // The valid values in words, such as "an integer from 1 to 64, or auto".
  [[nodiscard]] std::string valid_values() const;
};

OptionSpec integer_option(std::string name, OptionValue fallback, std::int64_t lowest,
                          std::int64_t highest, std::string help);
OptionSpec real_option(std::string name, OptionValue fallback, double lowest, double highest,
                       std::string help);
OptionSpec choice_option(std::string name, OptionValue fallback, std::vector<std::string> choices,
                         std::string help);
OptionSpec text_option(std::string name, OptionValue fallback, std::string help);

// A checked value for every option of one domain, solver or belief.
class Options {
 public:
  Options() = default;
  // Reads `key=value,key=value`. Throws a UsageError that names `owner`, the cause and what is
  // valid instead.
  Options(std::string_view owner, const std::vector<OptionSpec>& specs, std::string_view text);

  // T is std::int64_t, double or std::string, after the option's kind.
  template <class T>
  [[nodiscard]] const T& get(std::string_view name) const {
    return std::get<T>(values_[index_of(name)].second);
  }

  // As get, but an option left at "auto" becomes `choice`, so that results record it.
  template <class T>
  const T& resolve(std::string_view name, T choice) {
    if (is_auto(name)) values_[index_of(name)].second = std::move(choice);
    return get<T>(name);
  }

  [[nodiscard]] bool is_auto(std::string_view name) const {
    return std::holds_alternative<Auto>(values_[index_of(name)].second);
  }

  // Whether the text set this option, to something other than "auto".
  [[nodiscard]] bool given(std::string_view name) const { return given_[index_of(name)]; }

  // Each replaces defaults, and leaves what was given.
  void prefer(std::string_view name, OptionValue value);
  void prefer(const Options& others);

  // In the order of the specs.
  [[nodiscard]] const std::vector<std::pair<std::string, OptionValue>>& values() const {
    return values_;
  }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  std::vector<std::pair<std::string, OptionValue>> values_;
  std::vector<bool> given_;
};

}  // namespace fogbench
