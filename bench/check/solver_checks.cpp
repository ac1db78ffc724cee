#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "fogbench/bench/check/check.hpp"
#include "fogbench/bench/study/player.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

constexpr std::uint64_t kSeed = 1;

// A solver and a domain that may not fit.
class Pairing {
 public:
  Pairing(const std::string& domain, const std::string& solver)
      : setting_{.domain = domain, .solver = solver, .horizon = 6}, domain_(domain) {
    const auto choice = Registry<SolverEntry>::configure(solver);
    const SolverEntry entry = choice.entry->with(choice.options);
    if (entry.belief == "particles") setting_.belief = "particles:count=1024";
    // An offline solver would spend its whole default budget on each larger table.
    if (choice.entry->needs.table != Needs::Table::kNone && !domain.ends_with("tiger")) {
      misfit_ = "solvers that need a table are tried on Tiger alone";
    } else {
      misfit_ = entry.misfit(*domain_.model(kSeed)).value_or("");
    }
  }

  [[nodiscard]] const std::string& misfit() const { return misfit_; }

  Player player(int threads) {
    setting_.threads = threads;
    return {setting_, kSeed, domain_};
  }

 private:
  Setting setting_;
  Domain domain_;
  std::string misfit_;
};

// Episode::act throws on an illegal action.
std::vector<Row> actions_played(Player& player, const Budget& budget) {
  Episode episode = player.start(3, budget);
  std::vector<Row> actions;
  while (!episode.over()) {
    actions.push_back(episode.decide().action);
    episode.act(actions.back());
  }
  return actions;
}

std::string plays_and_repeats(const std::string& domain, const std::string& solver) {
  Pairing pairing(domain, solver);
  if (!pairing.misfit().empty()) return pairing.misfit();
  for (const int threads : {1, 2}) {
    Player player = pairing.player(threads);
    for (const char* text : {"1steps", "1us", "4000steps", "4sims"}) {
      const Budget budget = Budget::parse(text);
      try {
        const std::vector<Row> first = actions_played(player, budget);
        if (player.resolved(budget)["repeatable"] == true &&
            actions_played(player, budget) != first) {
          throw std::runtime_error("it claims to be repeatable, but played an episode two ways");
        }
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("with --budget {} --threads {}, {}", text, threads, error.what()));
      }
    }
  }
  return "";
}

std::string meets_deadline(const std::string& solver) {
  const Budget budget = Budget::parse("20ms");
  for (const DomainEntry* domain : Registry<DomainEntry>::entries()) {
    Pairing pairing(domain->about.name, solver);
    if (!pairing.misfit().empty()) continue;
    Player player = pairing.player(1);
    Episode episode = player.start(0, budget);
    for (int attempt = 0; attempt < 5; ++attempt) episode.decide();
    const double quickest = std::ranges::min(episode.result().decision_seconds);
    if (quickest <= 1.25 * budget.amount) return "";
    throw std::runtime_error(fmt::format("on {} with --budget {}, the quickest of five took {}",
                                         domain->about.name, budget.text(),
                                         duration_text(quickest)));
  }
  throw std::runtime_error("no domain has all that it needs");
}

}  // namespace

std::vector<Check> solver_checks(const std::string& solver) {
  std::vector<Check> checks;
  for (const DomainEntry* domain : Registry<DomainEntry>::entries()) {
    checks.push_back(
        {"it plays legal actions, and repeats, on " + domain->about.name,
         "Return a legal action under any budget, however small. Draw only from the stream that "
         "decide is given, and start each episode afresh. If the solver cannot play such a domain, "
         "say so in its entry's `needs`.",
         [=] { return plays_and_repeats(domain->about.name, solver); }});
  }
  return checks;
}

Check deadline_check(const std::string& solver) {
  return {"it keeps to a time budget",
          "Read the clock often while searching, and move one-off work into prepare().",
          [=] { return meets_deadline(solver); }};
}

}  // namespace fogbench
