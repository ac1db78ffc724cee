// fogbench plan: one decision at the initial belief, and what it cost.

#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/player.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/statistics.hpp"

namespace fogbench {
namespace {

constexpr int kMaxRepeats = 100'000;

// The first of the decisions whose action was chosen most often. Unlike the one of median time,
// it is the same in every run of a repeatable solver.
const Decision& typical(const std::vector<Decision>& decisions) {
  std::map<Row, int> votes;
  for (const Decision& decision : decisions) ++votes[decision.action];
  return *std::ranges::max_element(decisions, {},
                                   [&](const Decision& one) { return votes[one.action]; });
}

// Each figure is the median over the decisions.
Json costs(const std::vector<Decision>& decisions, const std::vector<double>& seconds) {
  const auto median = [&](const auto& figure) {
    std::vector<double> values(decisions.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = static_cast<double>(figure(decisions[index], seconds[index]));
    }
    return quantile(values, 0.5);
  };
  const auto median_rate = [&](auto counter) {
    return median([&](const Decision& one, double time) { return one.effort.*counter / time; });
  };
  Json fields = {{"seconds", quantile(seconds, 0.5)},
                 {"seconds_p99", quantile(seconds, 0.99)},
                 {"simulations_per_second", median_rate(&Effort::simulations)},
                 {"model_steps_per_second", median_rate(&Effort::model_steps)}};
  Effort::for_each_counter([&](const char* name, auto counter) {
    fields[name] =
        std::llround(median([&](const Decision& one, double) { return one.effort.*counter; }));
  });
  fields["threads_used"] =
      std::lround(median([](const Decision& one, double) { return one.threads_used; }));
  return fields;
}

class PlanCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(setting_.domain);
    flags.solver(setting_.solver);
    flags.budget(budget_, "For the decision: 10ms, 1s, 65536sims or 1e6steps").required();
    flags.integer("--repeat", repeats_, 1, kMaxRepeats, "Decide this often and give the medians");
    flags.threads(setting_.threads);
    flags.belief(setting_.belief);
    flags.horizon(setting_.horizon);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    Player player(setting_, seed_);
    Episode episode = player.start(0, *budget_);
    const std::vector<Decision> decisions = decide(episode);
    const Decision& shown = typical(decisions);

    Json result = {{"action", player.model().action_name(shown.action)},
                   {"stop_reason", to_string(shown.stop_reason)}};
    result.update(costs(decisions, episode.result().decision_seconds));
    result["oversubscribed"] = setting_.threads > Machine::here().usable_cpus();
    result["prepare_seconds"] = episode.result().prepare_seconds;
    std::string text = Output::table_of(result);

    Table values({"action", "visits", "value"}, 1);
    result["root"] = Json::array();
    for (const ActionValue& tried : shown.root) {
      const std::string name = player.model().action_name(RowView(&tried.action, 1));
      result["root"].push_back(
          {{"action", name}, {"visits", tried.visits}, {"value", tried.value}});
      values.add({name, std::to_string(tried.visits), fixed_text(tried.value, 3)});
    }
    if (!shown.root.empty()) text += '\n' + values.text();
    result["resolved"] = player.resolved(*budget_);
    output.print(result, text);
  }

 private:
  std::vector<Decision> decide(Episode& episode) const {
    Progress progress;
    std::vector<Decision> decisions;
    for (int done = 0; done < repeats_; ++done) {
      progress.show(static_cast<double>(done) / repeats_, "deciding");
      decisions.push_back(episode.decide());
    }
    return decisions;
  }

  Setting setting_;
  std::optional<Budget> budget_;
  int repeats_ = 1;
  std::uint64_t seed_ = 0;
};

const Registered<CommandEntry> kPlan(
    command<PlanCommand>("plan", "One decision at the initial belief, and what it cost"));

}  // namespace
}  // namespace fogbench
