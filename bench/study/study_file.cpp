#include "fogbench/bench/study/study_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <initializer_list>
#include <map>
#include <optional>

#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/bench/study/sweep.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench {
namespace {

using Keys = std::initializer_list<std::string_view>;
using Of = SweptOption::Of;

const Keys kStudyKeys = {"domains", "solvers", "budgets", "threads",     "episodes", "seed",
                         "horizon", "belief",  "timeout", "cap_threads", "plugins"};

// What a domain or a solver has, from the top of the file or from its own table.
struct Entry {
  std::string text;
  std::string label;
  std::string origin;
  int horizon = 0;
  std::int64_t episodes = 0;
  std::string belief;
  std::vector<Budget> budgets;
  bool has_own_budgets = false;
  std::vector<int> threads = {1};
  std::vector<Sweep> sweeps;
  Marks marks;
};

// A number, a text or a truth value, as it would be written on the command line.
std::optional<std::string> spelling_of(const toml::node& node) {
  if (node.is_string()) return boost::trim_copy(node.as_string()->get());
  if (node.is_integer()) return fmt::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::to_string(node.as_floating_point()->get());
  if (node.is_boolean()) return fmt::to_string(node.as_boolean()->get());
  return std::nullopt;
}

class StudyReader {
 public:
  StudyReader(std::string file, int cores) : file_(std::move(file)), most_threads_(cores) {}

  Study read(const toml::table& top, const std::function<void()>& after_plugins) {
    check_keys(top, "a study", kStudyKeys);
    Study study;
    study.base_folder = std::filesystem::absolute(file_).parent_path();
    if (const auto* node = top.get("plugins")) {
      for (const toml::node* item : items(*node, "plugins")) {
        const std::string path = text(*item, "a plug-in");
        parsed(*item, [&] { load_plugin(study.base_folder / path); });
      }
    }
    if (after_plugins) after_plugins();
    if (const auto* node = top.get("seed")) study.seed = integer(*node, "seed", 0, kMaxSeed);
    if (const auto* node = top.get("timeout")) {
      study.timeout_seconds = static_cast<int>(integer(*node, "timeout", 1, kMaxTimeoutSeconds));
    }
    const toml::node* cap = top.get("cap_threads");
    if (cap != nullptr && !cap->is_boolean()) fail(*cap, "cap_threads must be true or false");
    if (cap == nullptr || !cap->value_or(false)) most_threads_ = kMaxThreads;

    Entry shared;
    read_settings(top, shared);
    const auto domains =
        entries(top, "domain", shared,
                {"domain", "label", "horizon", "episodes", "budgets", "sweep", "marks"});
    const auto solvers = entries(top, "solver", shared,
                                 {"solver", "label", "budgets", "threads", "belief", "sweep"});
    for (const Entry& domain : domains) {
      for (const Entry& solver : solvers) add_cells(domain, solver, study);
    }
    return study;
  }

  [[nodiscard]] std::string origin(const toml::source_region& source) const {
    return fmt::format("{}:{}: ", file_, source.begin.line);
  }

 private:
  [[noreturn]] void fail(const toml::node& node, std::string_view cause) const {
    throw UsageError(origin(node.source()) + std::string(cause));
  }

  template <class Parse>
  std::invoke_result_t<Parse> parsed(const toml::node& node, Parse parse) const {
    try {
      return parse();
    } catch (const UsageError& error) {
      fail(node, error.what());
    }
  }

  void check_keys(const toml::table& table, std::string_view owner, Keys valid) const {
    for (const auto& [key, node] : table) {
      if (std::ranges::contains(valid, key.str())) continue;
      // In TOML a [[table]] runs on to the next one, or to the end of the file.
      const bool is_late = !table.is_inline() && std::ranges::contains(kStudyKeys, key.str());
      fail(node,
           fmt::format("{} has no key '{}'; {}its keys are {}", owner, key.str(),
                       is_late ? "put the study's own keys above the first table, or else " : "",
                       fmt::join(valid, ", ")));
    }
  }

  [[nodiscard]] std::string text(const toml::node& node, std::string_view key) const {
    std::string value = boost::trim_copy(node.value_or(std::string()));
    if (value.empty()) fail(node, fmt::format("{} must be text in quotes, and not empty", key));
    return value;
  }

  // 1000, 1e3 and "1000" are all one number.
  [[nodiscard]] std::int64_t integer(const toml::node& node, std::string_view key,
                                     std::int64_t lowest, std::int64_t highest) const {
    const std::string written =
        spelling_of(node).value_or(node.is_array() ? "a list" : "another kind of value");
    return parsed(node, [&] { return parse_integer(key, written, lowest, highest); });
  }

  // A list of one needs no brackets.
  [[nodiscard]] std::vector<const toml::node*> items(const toml::node& node,
                                                     std::string_view key) const {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> all;
    for (const toml::node& item : *node.as_array()) all.push_back(&item);
    if (all.empty()) fail(node, fmt::format("{} is an empty list", key));
    return all;
  }

  void read_settings(const toml::table& table, Entry& entry) const {
    if (const auto* node = table.get("label")) entry.label = text(*node, "label");
    if (const auto* node = table.get("horizon")) {
      entry.horizon = static_cast<int>(integer(*node, "horizon", 1, kMaxHorizon));
    }
    if (const auto* node = table.get("episodes")) {
      entry.episodes = integer(*node, "episodes", 1, kMaxEpisodes);
    }
    if (const auto* node = table.get("belief")) {
      entry.belief = text(*node, "belief");
      parsed(*node, [&] { return Registry<BeliefEntry>::configure(entry.belief); });
    }
    if (const auto* node = table.get("budgets")) {
      entry.budgets.clear();
      for (const toml::node* item : items(*node, "budgets")) {
        if (!item->is_string()) fail(*item, "a budget needs a unit and quotes, such as \"10ms\"");
        const std::string written = text(*item, "a budget");
        entry.budgets.push_back(parsed(*item, [&] { return Budget::parse(written); }));
      }
    }
    if (const auto* node = table.get("threads")) {
      entry.threads.clear();
      for (const toml::node* item : items(*node, "threads")) {
        const auto asked = static_cast<int>(integer(*item, "threads", 1, kMaxThreads));
        const int count = std::min(asked, most_threads_);
        // The cap may bring several counts down to one.
        if (!std::ranges::contains(entry.threads, count)) entry.threads.push_back(count);
      }
    }
  }

  void read_sweeps(const toml::node& node, Of of, std::vector<Sweep>& sweeps) const {
    if (!node.is_table()) fail(node, "a sweep is a table, such as sweep = { depth = [10, 20] }");
    // A table sorts its keys, and cells should come in the order of the file.
    std::map<toml::source_position, std::pair<std::string, const toml::node*>> options;
    for (const auto& [key, values] : *node.as_table()) {
      options[key.source().begin] = {std::string(key.str()), &values};
    }
    for (const auto& [position, option] : options) {
      const auto& [name, values] = option;
      if (of == Of::kSolver && name == "belief" && values->is_table()) {
        read_sweeps(*values, Of::kBelief, sweeps);
        continue;
      }
      Sweep& sweep = sweeps.emplace_back(Sweep{of, name, {}});
      for (const toml::node* item : items(*values, name)) {
        const std::optional<std::string> written = spelling_of(*item);
        if (!written) fail(*item, fmt::format("the values of {} must be numbers or text", name));
        sweep.values.push_back({*written, origin(item->source())});
      }
    }
  }

  [[nodiscard]] Marks read_marks(const toml::node& node) const {
    constexpr std::size_t kMostMarks = 12;
    if (!node.is_table() || node.as_table()->size() > kMostMarks) {
      fail(node, fmt::format("marks is a table of up to {} returns, such as marks = {{ \"Best "
                             "known\" = 21.5 }}",
                             kMostMarks));
    }
    Marks marks;
    for (const auto& [name, value] : *node.as_table()) {
      const std::optional<double> level = parse_number(spelling_of(value).value_or(""));
      if (!level) {
        fail(value, fmt::format("the mark '{}' must be a number; a name with a dot needs quotes",
                                name.str()));
      }
      marks.emplace_back(name.str(), *level);
    }
    return marks;
  }

  // The list under "domains" or "solvers". Each item is its text, or a table with these keys.
  [[nodiscard]] std::vector<Entry> entries(const toml::table& top, const std::string& kind,
                                           const Entry& shared, Keys keys) const {
    const std::string list_key = kind + 's';
    const toml::node* list = top.get(list_key);
    if (list == nullptr) throw UsageError(fmt::format("{}: '{}' is missing", file_, list_key));
    std::vector<Entry> all;
    for (const toml::node* item : items(*list, list_key)) {
      Entry& entry = all.emplace_back(shared);
      const toml::node* name = item;
      if (const toml::table* table = item->as_table()) {
        check_keys(*table, "a table in " + list_key, keys);
        read_settings(*table, entry);
        entry.has_own_budgets = table->contains("budgets");
        if (const auto* sweep = table->get("sweep")) {
          read_sweeps(*sweep, kind == "domain" ? Of::kDomain : Of::kSolver, entry.sweeps);
        }
        if (const auto* marks = table->get("marks")) entry.marks = read_marks(*marks);
        name = table->get(kind);
        if (name == nullptr) fail(*item, fmt::format("this table needs {} = \"...\"", kind));
      }
      entry.text = text(*name, "a " + kind);
      entry.origin = origin(name->source());
    }
    return all;
  }

  static void add_cells(const Entry& domain, const Entry& solver, Study& study) {
    if (domain.episodes == 0) {
      throw UsageError(domain.origin +
                       "'episodes' is set neither for the study nor for this domain");
    }
    if (domain.has_own_budgets && solver.has_own_budgets) {
      throw UsageError(fmt::format("{}this solver has budgets of its own, and so has {}; keep one",
                                   solver.origin, domain.text));
    }
    const std::vector<Budget>& budgets = domain.has_own_budgets ? domain.budgets : solver.budgets;
    if (budgets.empty()) {
      throw UsageError(solver.origin +
                       "'budgets' is set neither for the study nor for this solver");
    }
    std::vector<Sweep> sweeps = domain.sweeps;
    sweeps.insert(sweeps.end(), solver.sweeps.begin(), solver.sweeps.end());
    const StudyCell unswept{.setting = {domain.text, solver.text, solver.belief, 1, domain.horizon},
                            .budget = {},
                            .episodes = domain.episodes,
                            .domain_label = domain.label,
                            .solver_label = solver.label,
                            .domain_origin = domain.origin,
                            .solver_origin = solver.origin,
                            .marks = domain.marks};
    for (StudyCell& cell : swept_cells(unswept, sweeps)) {
      for (const int threads : solver.threads) {
        cell.setting.threads = threads;
        for (const Budget& budget : budgets) {
          cell.budget = budget;
          study.add(cell);
        }
      }
    }
  }

  std::string file_;
  int most_threads_;
};

}  // namespace

Study parse_study(std::string_view text, const std::filesystem::path& file, int cores,
                  const std::function<void()>& after_plugins) {
  StudyReader reader(file.string(), cores);
  toml::table top;
  try {
    top = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}this is not valid TOML in UTF-8: {}",
                                 reader.origin(error.source()), error.description()));
  }
  return reader.read(top, after_plugins);
}

}  // namespace fogbench
