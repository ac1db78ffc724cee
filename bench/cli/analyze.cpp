// fogbench analyze: what partial observability costs, and a policy's values from episodes.

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/analysis/analysis.hpp"
#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/cli/out_file.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/markov/controller_file.hpp"
#include "fogbench/solvers/markov/memory_learning.hpp"

namespace fogbench {
namespace {

double parse_share(std::string_view flag, std::string_view text) {
  const std::optional<double> value = read_real(text);
  if (value && *value >= 0 && *value <= 1) return *value;
  throw UsageError(fmt::format("{} must be a number from 0 to 1; got '{}'", flag, text));
}

markov::Over parse_over(std::string_view text) {
  if (boost::iequals(text, "states")) return markov::Over::kStates;
  if (boost::iequals(text, "observations")) return markov::Over::kObservations;
  throw UsageError(fmt::format("--over must be observations or states; got '{}'", text));
}

class AnalyzeCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.text("DOMAIN", "TEXT", domain_,
               "A tabular domain or a model file; left out with --trace");
    add(flags, "--policy", "FILE", "A saved controller to analyse (default: the uniform policy)",
        [this](const std::string& text) { policy_ = text; });
    add(flags, "--first", "FORM",
        "What is seen before the first action: token (the default) or emit",
        [this](const std::string& text) { first_ = markov::parse_first(text); });
    flags.list("--lambdas", "The discrepancy's two λ (default 0,1)",
               [this](const std::vector<std::string>& words) { read_lambdas(words); });
    flags.list(
        "--memory",
        "Learns with these numbers of memory states, beside the memoryless and belief optima",
        [this](const std::vector<std::string>& words) { read_sizes(words); });
    add(flags, "--runs", "N", fmt::format("Runs for each size of memory (default {})", sweep_.runs),
        [this](const std::string& text) {
          sweep_.runs = static_cast<int>(parse_integer("--runs", text, 1, markov::kMaxAttempts));
        });
    add(flags, "--budget", "B", "For each search that --memory makes",
        [this](const std::string& text) { sweep_.budget = Budget::parse(text); });
    describe_evaluation(flags);
    flags.text("--plot", "DIR", plot_, "Saves and draws the results");
    flags.threads(threads_);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    check_flags();
    if (!plot_.empty()) make_output_folder(plot_);
    Json result;
    Analysis analysis{
        .result = result, .threads = threads_, .seed = seed_, .plotted = !plot_.empty()};
    if (domain_.empty()) {
      analysis.result["trace"] = trace_;
      add_traced_values(analysis, trace_, settings_);
    } else {
      analyze_domain(analysis);
    }
    output.print(result, analysis.text);
    if (plot_.empty()) return;
    const auto data = std::filesystem::path(plot_) / "analysis.json";
    replace_file(data, to_page(result));
    draw_plots("analysis", data, plot_);
  }

 private:
  // A flag that notes that it was given.
  void add(Flags& flags, const std::string& name, const std::string& value_name,
           const std::string& help, const std::function<void(const std::string&)>& read) {
    flags.add(name, value_name, help, [=, this](const std::string& text) {
      given_.insert(name);
      read(text);
    });
  }

  void describe_evaluation(Flags& flags) {
    add(flags, "--episodes", "N", "Also evaluates the policy from this many simulated episodes",
        [this](const std::string& text) {
          episodes_ = parse_integer("--episodes", text, 1, 100'000'000'000);
        });
    add(flags, "--trace", "FILE", "Evaluates the policy that played this trace",
        [this](const std::string& text) { trace_ = text; });
    add(flags, "--over", "WHAT",
        "Values observations (the default for --episodes) or states (for --trace)",
        [this](const std::string& text) { settings_.over = parse_over(text); });
    add(flags, "--td-lambda", "X", fmt::format("The λ of TD(λ) (default {})", settings_.lambda),
        [this](const std::string& text) { settings_.lambda = parse_share("--td-lambda", text); });
    add(flags, "--td-step", "X", "Adds online TD(λ) with this step, in one pass over the trace",
        [this](const std::string& text) { settings_.step = parse_share("--td-step", text); });
    add(flags, "--discount", "X", "For the trace (default: its own, or else 1)",
        [this](const std::string& text) { settings_.discount = parse_share("--discount", text); });
    add(flags, "--cell", "N", "Reads only this cell of a study's trace",
        [this](const std::string& text) {
          settings_.cell = parse_integer("--cell", text, 0, kMaxSeed);
        });
  }

  void read_lambdas(const std::vector<std::string>& words) {
    given_.insert("--lambdas");
    if (words.size() != 2) throw UsageError("--lambdas takes two numbers, such as 0,1");
    lambdas_ = {parse_share("each of --lambdas", words[0]),
                parse_share("each of --lambdas", words[1])};
    if (lambdas_[0] == lambdas_[1])
      throw UsageError("--lambdas must differ, or the discrepancy is always 0");
  }

  void read_sizes(const std::vector<std::string>& words) {
    given_.insert("--memory");
    std::set<int> sizes;
    for (const std::string& word : words) {
      sizes.insert(
          static_cast<int>(parse_integer("each of --memory", word, 1, markov::kMaxMemory)));
    }
    sweep_.sizes.assign(sizes.upper_bound(1), sizes.end());
  }

  void check_flags() const {
    if (domain_.empty() == trace_.empty()) {
      throw UsageError(
          "analyze takes either a DOMAIN or --trace FILE; see 'fogbench analyze --help'");
    }
    const auto require = [&](bool met, std::string_view need,
                             std::initializer_list<const char*> flags) {
      for (const char* flag : flags) {
        if (!met && given_.contains(flag)) throw UsageError(fmt::format("{} needs {}", flag, need));
      }
    };
    require(!domain_.empty(), "a DOMAIN",
            {"--policy", "--first", "--lambdas", "--memory", "--episodes"});
    require(!trace_.empty(), "--trace", {"--td-step", "--discount", "--cell"});
    require(given_.contains("--memory"), "--memory", {"--runs", "--budget"});
    require(!trace_.empty() || episodes_ > 0, "--episodes or --trace", {"--over", "--td-lambda"});
  }

  void analyze_domain(Analysis& analysis) const {
    const std::shared_ptr<const Model> model = Domain(domain_).model(seed_);
    const markov::EmissionForm form(model->tabulation().table(), first_);
    const markov::Controller policy = policy_.empty() ? markov::Controller::uniform(form, 1)
                                                      : markov::load_controller(policy_, form);
    analysis.result = {{"domain", domain_},
                       {"first", first_ == markov::First::kEmit ? "emit" : "token"},
                       {"policy", policy_.empty() ? "uniform" : policy_}};
    analysis.text = Output::table_of(analysis.result) + '\n';
    for (const int memory : sweep_.sizes) form.check_size(memory);
    add_discrepancy(analysis, form, policy, lambdas_);
    if (episodes_ > 0) {
      add_simulated_values(analysis, form, policy, episodes_,
                           settings_.over.value_or(markov::Over::kObservations), settings_.lambda);
    }
    if (analysis.plotted && form.actions() == 2) add_mixture(analysis, form);
    if (given_.contains("--memory")) add_memory_sweep(analysis, *model, form, sweep_, lambdas_);
  }

  std::set<std::string> given_;
  std::string domain_;
  std::string policy_;
  std::string trace_;
  std::string plot_;
  markov::First first_ = markov::First::kToken;
  std::array<double, 2> lambdas_ = {0, 1};
  MemorySweep sweep_{.sizes = {}, .runs = markov::kUsualRuns};
  std::uint64_t episodes_ = 0;
  markov::TraceSettings settings_{.lambda = 0.5};
  int threads_ = 1;
  std::uint64_t seed_ = 0;
};

const Registered<CommandEntry> kAnalyze(command<AnalyzeCommand>(
    "analyze", "Whether observations hide state, what memory buys, and values from episodes"));

}  // namespace
}  // namespace fogbench
