// fogbench list: what the registries hold, and which solvers fit which domains.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

// Adds one entry to the JSON list and to the text.
void describe_entry(const Description& about, Json& list, std::string& text) {
  Json options = Json::array();
  Table table({}, 2);
  for (const OptionSpec& spec : about.options) {
    options.push_back({{"name", spec.name},
                       {"default", json_of(spec.fallback)},
                       {"values", spec.valid_values()},
                       {"help", spec.help}});
    table.add({fmt::format("    {}={}", spec.name, to_string(spec.fallback)),
               fmt::format("{} [{}]", spec.help, spec.valid_values())});
  }
  list.push_back({{"name", about.name},
                  {"version", about.version},
                  {"summary", about.summary},
                  {"options", options}});
  text += fmt::format("  {}: {}\n{}", about.name, about.summary, table.text());
}

template <class Entry>
Json describe_all(std::string_view heading, std::string& text) {
  Json list = Json::array();
  text += fmt::format("{}\n", heading);
  for (const Entry* entry : Registry<Entry>::entries()) describe_entry(entry->about, list, text);
  text += '\n';
  return list;
}

// Null for a domain that has no default instance, such as one that needs a file.
std::shared_ptr<const Model> default_model(const std::string& name) {
  try {
    return Domain(name).model();
  } catch (const UsageError&) {
    return nullptr;
  }
}

void describe_pairs(Json& domains, std::string& text) {
  Table table({}, 2);
  for (Json& domain : domains) {
    const auto name = domain["name"].get<std::string>();
    const std::shared_ptr<const Model> model = default_model(name);
    if (!model) continue;
    std::vector<std::string> fitting;
    Json misfits = Json::object();
    for (const SolverEntry* solver : Registry<SolverEntry>::entries()) {
      if (const auto reason = solver->misfit(*model)) {
        misfits[solver->about.name] = *reason;
      } else {
        fitting.push_back(solver->about.name);
      }
    }
    domain["policies"] = model->info().policies;
    domain["solvers"] = fitting;
    domain["misfits"] = misfits;
    table.add({"  " + name, fmt::to_string(fmt::join(fitting, ", "))});
  }
  text += "Solvers that fit each domain, at its defaults\n" + table.text();
}

class ListCommand final : public Command {
 public:
  void describe(Flags& /*flags*/) override {}

  void run(const Output& output) override {
    std::string text;
    Json all;
    all["domains"] = describe_all<DomainEntry>("Domains", text);
    all["solvers"] = describe_all<SolverEntry>("Solvers", text);
    all["beliefs"] = describe_all<BeliefEntry>("Beliefs", text);
    all["methods"] = describe_all<MethodEntry>("Learning methods", text);
    describe_pairs(all["domains"], text);
    output.print(all, text);
  }
};

const Registered<CommandEntry> kList(command<ListCommand>(
    "list", "Domains, solvers, beliefs and learning methods, with their options"));

}  // namespace
}  // namespace fogbench
