#pragma once

// A command is one file in this folder, which registers itself:
//   const Registered<CommandEntry> kPlan(command<PlanCommand>("plan", "One decision"));
// It describes its flags as plain data. Only main.cpp includes CLI11, which is slow to compile.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/domains/registry.hpp"
#include "fogbench/solvers/budget.hpp"

namespace fogbench {

// "--name" is a flag and "NAME" a positional argument.
struct Flag {
  std::string name;
  std::string value_name;  // Empty for a switch.
  std::string help;
  std::function<void(const std::string& value)> read;  // May throw a UsageError.
  bool is_required = false;
  bool is_repeatable = false;

  Flag& required() {
    is_required = true;
    return *this;
  }
  Flag& repeatable() {
    is_repeatable = true;
    return *this;
  }
};

// Each target keeps its value unless the user gives the flag.
class Flags {
 public:
  Flag& add(std::string name, std::string value_name, std::string help,
            std::function<void(const std::string&)> read);

  void argument(std::string name, std::string& target, std::string help);  // Required.
  Flag& text(std::string name, std::string value_name, std::string& target, std::string help);
  Flag& texts(std::string name, std::string value_name, std::vector<std::string>& target,
              std::string help);
  // The words of a value such as "1,2,4".
  void list(std::string name, std::string help, std::function<void(std::vector<std::string>)> read);
  void toggle(std::string name, bool& target, std::string help);

  // The help shows the target's value as the default, if that is in the range.
  template <class Integer>
  Flag& integer(const std::string& name, Integer& target, std::int64_t lowest, std::int64_t highest,
                std::string help) {
    if (std::cmp_greater_equal(target, lowest)) help += " (default " + std::to_string(target) + ")";
    return add(name, "N", std::move(help), [=, &target](const std::string& value) {
      target = static_cast<Integer>(parse_integer(name, value, lowest, highest));
    });
  }

  // Flags that mean the same in every command that has them.
  void domain(std::string& target);
  void solver(std::string& target);
  Flag& budget(std::optional<Budget>& target, std::string help);
  void belief(std::string& target);
  void horizon(int& target);
  void jobs(int& target);
  void seed(std::uint64_t& target);
  void threads(int& target);

  [[nodiscard]] const std::vector<Flag>& all() const { return flags_; }

 private:
  std::vector<Flag> flags_;
};

// Standard output: a table, or with --json one object.
class Output {
 public:
  explicit Output(bool as_json) : as_json_(as_json) {}

  void print(const Json& object, std::string_view table) const;
  void print(const Json& object) const { print(object, table_of(object)); }

  // If not, a command may print its text in several parts.
  [[nodiscard]] bool as_json() const { return as_json_; }

  // A line for each value in the object.
  static std::string table_of(const Json& object);

 private:
  bool as_json_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void describe(Flags& flags) = 0;
  // A UsageError exits with status 2, and any other exception with 1.
  virtual void run(const Output& output) = 0;
};

struct CommandEntry {
  static constexpr std::string_view kKind = "command";

  Description about;
  std::function<std::unique_ptr<Command>()> make;
};

template <class Type>
CommandEntry command(const std::string& name, const std::string& summary) {
  return {.about = {.name = name, .summary = summary},
          .make = [] { return std::make_unique<Type>(); }};
}

}  // namespace fogbench
