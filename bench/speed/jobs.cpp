#include "fogbench/bench/speed/jobs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/json.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::speed {
namespace {

const Budget kTightBudget{Budget::Kind::kSeconds, 100e-6};

// Legal rollouts, one at a time.
double plain_rate(const Model& model) {
  const ModelInfo& info = model.info();
  Row state(info.state_width);
  const Row history(info.history_width);
  std::vector<float> returns(info.objectives);
  const auto steps_left = static_cast<Cell>(std::min(info.horizon, 90));
  std::uint64_t steps = 0;
  const auto start = Clock::now();
  for (std::uint64_t round = 0; round % 16 != 0 || seconds_since(start) < 0.02; ++round) {
    model.initial(single(state), 1, {Stream(round)});
    steps += model.rollout(kLegalPolicy,
                           {single(state), repeated(history), &steps_left, single(returns)}, 1,
                           {Stream(round).child(1)});
  }
  return static_cast<double>(steps) / seconds_since(start);
}

Json survey(const std::string& domain) {
  const std::shared_ptr<const Model> model = Domain(domain).model();
  Json found = {{"plain_rate", plain_rate(*model)}, {"solvers", Json::array()}};
  for (const SolverEntry* entry : Registry<SolverEntry>::entries()) {
    const auto choice = Registry<SolverEntry>::configure(entry->about.name);
    if (entry->with(choice.options).needs.learnt_file || entry->misfit(*model)) continue;
    found["solvers"].push_back({entry->about.name, entry->solve != nullptr});
  }
  return found;
}

// A job whose command, and the one before it, have {} where the size goes.
Job sized(const std::string& family, const std::string& name, const std::string& command,
          const std::array<std::string, 2>& sizes, double factor = 10,
          const std::string& before = {}) {
  const auto words = [](const std::string& pattern, const std::string& size) {
    return fmt::format(fmt::runtime(pattern), size) | std::views::split(' ') |
           std::ranges::to<Words>();
  };
  const auto input = [&](const std::string& size) {
    return Input{size, words(command, size), words(before, size)};
  };
  return {family, name, {input(sizes[0]), input(sizes[1])}, factor};
}

}  // namespace

Words usual_domains() {
  Words domains;
  for (const DomainEntry* entry : Registry<DomainEntry>::entries()) {
    domains.push_back(entry->about.name);
  }
  domains.append_range(std::array{"rocksample:size=13,rocks=9", "rocksample:size=37,rocks=41",
                                  "mars:size=21,rocks=19", "mars:size=50", "tmaze:length=997",
                                  "linear-gaussian:dimension=37", "blocks-world:blocks=17"});
  return domains;
}

std::vector<Job> jobs_on(const std::string& domain, const Budget& budget) {
  ChildProcess child([&](const std::string&, const auto&) { return to_line(survey(domain)); });
  const Json found = Json::parse(child.ask(""));

  std::vector<Job> jobs;
  for (const Json& entry : found["solvers"]) {
    const auto solver = entry[0].get<std::string>();
    const std::string name = fmt::format("{} on {}", solver, domain);
    if (entry[1].get<bool>()) {
      const auto solving = [&](double times) {
        const std::string text = Budget{budget.kind, budget.amount * times}.text();
        return Input{text, {"solve", domain, solver, "--budget", text}};
      };
      jobs.push_back({"offline", name, {solving(1), solving(10)}});
      continue;
    }
    const auto planning = [&](const Budget& each, const char* repeats) {
      return Input{each.text(),
                   {"plan", domain, solver, "--budget", each.text(), "--repeat", repeats}};
    };
    jobs.push_back({"planner",
                    name,
                    {planning(kTightBudget, "9"), planning(budget, "3")},
                    budget.amount / kTightBudget.amount,
                    found["plain_rate"].get<double>()});
  }

  const auto filtering = [&](const char* particles) {
    return Input{particles, {"filter", domain, "--particles", particles, "--steps", "10"}};
  };
  jobs.push_back({"filter",
                  "particles on " + domain,
                  {filtering("9973"), filtering("99730")},
                  10,
                  found["plain_rate"].get<double>()});
  return jobs;
}

std::vector<Job> fixed_jobs() {
  const std::string filter = "filter linear-gaussian --steps 10 --particles {}";
  const std::string episodes = "eval tiger random --budget 1sims --horizon 9 --episodes {0} ";
  const std::string learn = " --out learnt --budget {}";
  std::vector<Job> jobs = {
      sized("filter", "a few particles", filter, {"1", "10"}),
      sized("filter", "many filters", "filter linear-gaussian --particles 7 --filters {}",
            {"997", "9970"}),
      sized("reader", "export", "export tmaze:length={} --out out.pomdp", {"997", "9970"}),
      sized("reader", "model file", "inspect {}.pomdp", {"997", "9970"}, 10,
            "export tmaze:length={0} --out {0}.pomdp"),
      sized("reader", "policy file", "plan tmaze:length={0} qmdp:file={0}.policy --budget 1sims",
            {"997", "9970"}, 10, "solve tmaze:length={0} qmdp --out {0}.policy"),
      sized("reader", "trace", "analyze --trace {}.jsonl", {"997", "9970"}, 10,
            episodes + "--trace {0}.jsonl"),
      sized("learner", "memory", "learn memory:runs=1 tmaze:length={} --out learnt", {"7", "70"}),
      sized("learner", "macros", "learn macros:episodes={} rocksample:size=9,rocks=5 --out learnt",
            {"7", "70"}),
      sized("learner", "relational",
            "learn relational:generations={} blocks-world:blocks=7 --out learnt", {"1", "10"}),
      sized("learner", "ppo", "learn ppo rocksample:size=9,rocks=5,layout_seed=3" + learn,
            {"3e4steps", "3e5steps"}),
      sized("learner", "betazero", "learn betazero rocksample:size=9,rocks=5,layout_seed=3" + learn,
            {"3e6steps", "3e7steps"}),
      sized("learner", "gammazero", "learn gammazero rocksample:size=7,rocks=5" + learn,
            {"3e6steps", "3e7steps"}),
      sized("report", "episodes", episodes + "--jobs 1", {"9973", "99730"}),
      sized("report", "tables and plots", "report rows-{}", {"9973", "99730"}, 10,
            episodes + "--out rows-{0}")};
  for (const char* resampler : {"systematic", "stratified", "residual", "multinomial"}) {
    jobs.push_back(sized("filter", fmt::format("{} resampling", resampler),
                         filter + " --belief particles:resample_below=1,resampler=" + resampler,
                         {"1e6", "1e7"}));
  }
  return jobs;
}

}  // namespace fogbench::speed
