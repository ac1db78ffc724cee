// fogbench learn: trains a policy by one of the registered methods, and saves it.

#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/cli/findings.hpp"
#include "fogbench/bench/cli/out_file.hpp"
#include "fogbench/bench/study/plots.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {
namespace {

class LearnCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.argument("METHOD", method_,
                   "A method, as name or name:key=value,...; see 'fogbench list'");
    flags.domain(domain_);
    flags.budget(setup_.budget, "A time, loading included, or a count (default: the method's)");
    flags.text("--out", "FILE", out_, "Where to save what is learnt").required();
    flags.toggle("--resume", resumes_, "Go on from the --out file, for another budget");
    flags.text("--plot", "DIR", plot_, "Draw the learning curves into this folder");
    flags.threads(setup_.threads);
    flags.seed(setup_.seed);
  }

  void run(const Output& output) override {
    Configured<MethodEntry> method = Registry<MethodEntry>::configure(method_);
    if (!method.entry->iterative && (resumes_ || !plot_.empty())) {
      throw UsageError(fmt::format("{} has no checkpoints or curves, so no --resume or --plot",
                                   method.entry->about.name));
    }
    setup_.start = Clock::now();
    Domain domain(domain_);
    Registry<SolverEntry>::configure(method.entry->solver)
        .entry->require_fit(*domain.model(setup_.seed));
    prepare_out_file(out_, domain_);
    if (!plot_.empty()) make_output_folder(plot_);
    if (resumes_) setup_.resume = out_;
    setup_.checkpoint = [&](std::string_view saved) { replace_file(out_, saved); };

    const Learnt learnt = learn(method, domain);
    replace_file(out_, learnt.saved);
    Json result = {{"method", method_},
                   {"domain", domain_},
                   {"seconds", seconds_since(setup_.start)},
                   {"stop_reason", learnt.stop_reason},
                   {"threads", setup_.threads}};
    add_figures(learnt.figures, result);
    result["policy"] = out_;
    result["plays_as"] = method.entry->solver + ":" + method.entry->file_option + "=" + out_;
    const std::string text = findings_text(result, learnt.table);
    result["resolved"] = {{"domain", json_of(domain.about(), domain.options())},
                          {"method", json_of(method.entry->about, method.options)}};
    output.print(result, text);
    if (plot_.empty()) return;
    const std::filesystem::path data = std::filesystem::path(plot_) / "learning.json";
    replace_file(data, to_page(result));
    draw_plots("learning", data, plot_);
  }

 private:
  Learnt learn(Configured<MethodEntry>& method, Domain& domain) {
    Progress progress;
    bool can_stop = false;
    setup_.report = [&](double spent, std::string_view status) {
      // Until a method reports, it has nothing to keep.
      if (!std::exchange(can_stop, true)) stop_at_interrupt();
      progress.show(spent, status);
      return !interrupted();
    };
    return method.entry->learn(domain, method.options, setup_);
  }

  std::string method_;
  std::string domain_;
  std::string out_;
  std::string plot_;
  bool resumes_ = false;
  LearnSetup setup_;
};

const Registered<CommandEntry> kLearn(
    command<LearnCommand>("learn", "Trains a policy within a budget, and saves it"));

}  // namespace
}  // namespace fogbench
