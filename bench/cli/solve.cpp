// fogbench solve: an offline policy, with bounds on the optimal value and their course over time.

#include <fmt/ranges.h>

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/cli/findings.hpp"
#include "fogbench/bench/cli/out_file.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/domain_options.hpp"
#include "fogbench/solvers/offline/policy_file.hpp"
#include "fogbench/solvers/offline/solution.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

Json json_of(const Bracket& bracket) {
  return {{"lower", bracket.lower},    {"upper", bracket.upper},     {"seconds", bracket.seconds},
          {"trials", bracket.trials},  {"backups", bracket.backups}, {"beliefs", bracket.beliefs},
          {"vectors", bracket.vectors}};
}

void require_offline(const SolverEntry& solver) {
  if (solver.solve) return;
  std::vector<std::string> names;
  for (const SolverEntry* entry : Registry<SolverEntry>::entries()) {
    if (entry->solve) names.push_back(entry->about.name);
  }
  throw UsageError(fmt::format("{} plans online, so use plan or eval; the offline solvers are {}",
                               solver.about.name, fmt::join(names, ", ")));
}

class SolveCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(domain_);
    flags.solver(solver_);
    flags.budget(
        setup_.budget,
        "For an anytime solver: a time, loading included, or trials (sims) or backups (steps)");
    flags.text("--out", "FILE", out_,
               "Saves the policy; alpha vectors go as .alpha if so named, or else as SARSOP's XML");
    flags.text("--plot", "DIR", plot_, "Saves and draws the bounds over time");
    flags.threads(setup_.threads);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    Configured<SolverEntry> solver = Registry<SolverEntry>::configure(solver_);
    require_offline(*solver.entry);
    setup_.start = Clock::now();
    Domain domain(domain_);
    const std::shared_ptr<const Model> model = domain.model(seed_);
    solver.entry->require_fit(*model);
    prefer_domain_options(solver, *model);
    if (!out_.empty()) prepare_out_file(out_, domain_);
    if (!plot_.empty()) make_output_folder(plot_);

    const Solution solution = solve(solver, *model);
    Json result = {{"domain", domain_}, {"solver", solver_}};
    result.update(json_of(solution.bracket));
    result["stop_reason"] = solution.stop_reason;
    result["threads"] = setup_.threads;
    add_figures(solution.figures, result);
    if (!out_.empty()) result["policy"] = save(solution, *model);
    output.print(result, findings_text(result, solution.table));
    if (plot_.empty()) return;

    result["resolved"] = {{"domain", json_of(domain.about(), domain.options())},
                          {"solver", json_of(solver.entry->about, solver.options)}};
    history_.push_back(solution.bracket);
    for (const Bracket& bracket : history_) result["history"].push_back(json_of(bracket));
    const fs::path data = fs::path(plot_) / (solution.plot + ".json");
    replace_file(data, to_page(result));
    draw_plots(solution.plot, data, plot_);
  }

 private:
  Solution solve(Configured<SolverEntry>& solver, const Model& model) {
    Progress progress;
    setup_.stream = Stream(seed_);
    double next_shown = 0;
    setup_.report = [&](const Bracket& bracket, double spent) {
      if (history_.empty()) stop_at_interrupt();
      // Evenly spaced on the plot's logarithmic axis.
      if (history_.empty() || bracket.seconds > 1.02 * history_.back().seconds)
        history_.push_back(bracket);
      if (bracket.seconds >= next_shown) {
        next_shown = bracket.seconds + 0.05;
        const bool has_vectors = bracket.vectors > 0;
        progress.show(spent, fmt::format("{:.6g} to {:.6g}, {} {}", bracket.lower, bracket.upper,
                                         has_vectors ? bracket.vectors : bracket.trials,
                                         has_vectors ? "vectors" : "trials"));
      }
      return !interrupted();
    };
    return solver.entry->solve(model, solver.options, setup_);
  }

  // Returns the name of the file written.
  [[nodiscard]] std::string save(const Solution& solution, const Model& model) const {
    std::string file = out_;
    if (!solution.saved.empty()) {
      replace_file(file, solution.saved);
      return file;
    }
    const AlphaPolicy& policy = solution.policy;
    const Tabular& table = model.tabulation().dynamics();
    if (boost::iends_with(file, ".alpha")) {
      try {
        replace_file(file, policy_alpha(policy, table));
        return file;
      } catch (const UsageError& error) {
        file += ".policy";
        tell(fmt::format("{}, so it is saved as XML in {}", error.what(), file));
      }
    }
    replace_file(file, policy_xml(policy, table, domain_));
    return file;
  }

  std::string domain_;
  std::string solver_;
  std::string out_;
  std::string plot_;
  std::uint64_t seed_ = 0;
  SolveSetup setup_;
  std::vector<Bracket> history_;
};

const Registered<CommandEntry> kSolve(
    command<SolveCommand>("solve", "An offline policy, with bounds on the optimal value"));

}  // namespace
}  // namespace fogbench
