// Finds the command, reads its flags with CLI11, and turns exceptions into exit statuses.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>
#include <new>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/bench/study/provenance.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

std::string overview() {
  Table table({}, 2);
  for (const CommandEntry* entry : Registry<CommandEntry>::entries()) {
    table.add({"  " + entry->about.name, entry->about.summary});
  }
  return "fogbench compares POMDP planners under fixed budgets.\n\n"
         "Usage: fogbench COMMAND [ARGUMENTS]\n\n" +
         table.text() + "\n'fogbench COMMAND --help' lists a command's flags.\n";
}

bool is_positional(const Flag& flag) { return !flag.name.starts_with('-'); }

CLI::Option* add_to(CLI::App& app, const Flag& flag) {
  const std::string help =
      flag.help + (flag.is_required && !is_positional(flag) ? "; required" : "");
  if (flag.value_name.empty()) return app.add_flag(flag.name, help)->disable_flag_override();
  CLI::Option* option = app.add_option(flag.name, CLI::callback_t(), help)->take_all();
  if (!is_positional(flag)) return option->type_name(flag.value_name);
  if (flag.is_repeatable) option->expected(1, -1)->allow_extra_args();
  return option->required(flag.is_required);
}

// CLI11 would say only that a word was not expected, and a missing argument would hide even that.
void refuse_extras(const CLI::App& app, const Flags& flags) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return;
  std::vector<std::string> valid;
  for (const Flag& flag : flags.all()) valid.push_back(flag.name);
  const std::string& word = extras.front();
  throw UsageError(fmt::format("{} '{}'; {} takes {}",
                               word.starts_with('-') ? "unknown flag" : "unexpected argument", word,
                               app.get_name(), fmt::join(valid, ", ")));
}

void read_values(const Flag& flag, const std::vector<std::string>& values) {
  if (values.empty() && flag.is_required) {
    throw UsageError(fmt::format("{} is required: {}", flag.name, flag.help));
  }
  if (values.size() > 1 && !flag.is_repeatable) {
    throw UsageError(fmt::format("{} may be given only once", flag.name));
  }
  for (const std::string& value : values) {
    if (value.empty()) throw UsageError(fmt::format("{} is empty", flag.name));
    flag.read(value);
  }
}

void run_command(const CommandEntry& entry, int count, char** words) {
  const std::unique_ptr<Command> command = entry.make();
  Flags flags;
  command->describe(flags);
  const std::size_t plugin_flag = flags.all().size();
  flags
      .add("--plugin", "FILE", "A library of your own domains and solvers; may repeat", load_plugin)
      .repeatable();
  bool as_json = false;
  flags.toggle("--json", as_json, "Print one JSON object in place of the table");

  CLI::App app(entry.about.summary, "fogbench " + entry.about.name);
  app.allow_extras();
  std::vector<CLI::Option*> options;
  for (const Flag& flag : flags.all()) options.push_back(add_to(app, flag));
  try {
    app.parse(count, words);
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return;
  } catch (const CLI::ParseError& error) {
    refuse_extras(app, flags);
    throw UsageError(fmt::format("{}; see '{} --help'", error.what(), app.get_name()));
  }
  refuse_extras(app, flags);
  // Plug-ins come first, as other flags may name what they add.
  read_values(flags.all()[plugin_flag], options[plugin_flag]->results());
  for (std::size_t index = 0; index < options.size(); ++index) {
    if (index != plugin_flag) read_values(flags.all()[index], options[index]->results());
  }
  command->run(Output(as_json));
}

int dispatch(int count, char** words) {
  if (count < 2) {
    fmt::print(stderr, "{}", overview());
    return 2;
  }
  const std::string_view name = words[1];
  if (name == "--help" || name == "-h" || name == "help") {
    fmt::print("{}", overview());
  } else if (name == "--version") {
    fmt::print("{}\n", version_text());
  } else {
    run_command(*Registry<CommandEntry>::configure(name).entry, count - 1, words + 1);
  }
  return 0;
}

}  // namespace
}  // namespace fogbench

int main(int count, char** words) {
  // A file-size limit then fails a write, as a full disk does, and does not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return fogbench::dispatch(count, words);
  } catch (const fogbench::UsageError& error) {
    fogbench::tell(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    fogbench::tell("out of memory");
  } catch (const std::exception& error) {
    fogbench::tell(error.what());
  }
  return 1;
}
