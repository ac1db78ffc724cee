#include "fogbench/solvers/markov/controller_solver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/controller_file.hpp"
#include "fogbench/solvers/markov/controller_player.hpp"
#include "fogbench/solvers/markov/discounted_return.hpp"
#include "fogbench/solvers/markov/first_sight.hpp"

namespace fogbench::markov {
namespace {

// One search, from the options to a controller that episodes can play.
class Problem {
 public:
  Problem(ControllerSearch search, const Model& model, Options options)
      : search_(std::move(search)),
        model_(&model),
        options_(std::move(options)),
        criterion_(search_.criterion(options_)),
        budget_(Budget::parse(options_.get<std::string>("budget"))),
        token_(model.tabulation().table(), First::kToken) {
    if (parse_first(options_.get<std::string>("first")) == First::kEmit) {
      emit_.emplace(*token_.source, First::kEmit);
    }
    if (criterion_ == Criterion::kDiscounted) require_discounting(*token_.source);
    if (search_.has_memory)
      token_.check_size(static_cast<int>(options_.get<std::int64_t>("memory")));
  }

  [[nodiscard]] const EmissionForm& token() const { return token_; }
  [[nodiscard]] bool repeatable() const { return budget_.counted(); }

  [[nodiscard]] Controller find(int threads) const {
    Figures ignored;
    return playable(search_.find(form(), options_, restart_setup({.threads = threads}), ignored));
  }

  [[nodiscard]] Solution solve(const SolveSetup& setup) const {
    const double upper = upper_bound();
    const auto bracket_of = [&](const Standing& standing) {
      return Bracket{.seconds = seconds_since(setup.start),
                     .lower = standing.best,
                     .upper = std::max(upper, standing.best),
                     .trials = standing.attempts,
                     .backups = standing.evaluations};
    };
    RestartSetup restarts = restart_setup(setup);
    if (setup.report) {
      restarts.report = [&](const Standing& standing) {
        return setup.report(bracket_of(standing), standing.spent);
      };
    }
    Solution solution;
    solution.figures.emplace_back("first", options_.get<std::string>("first"));
    Restarts found = search_.find(form(), options_, restarts, solution.figures);
    const Controller played = playable(found);
    if (emit_) solution.figures.emplace_back("played_value", played_value(played));
    describe(found.best.controller, solution);
    solution.saved = controller_text(played, token_);
    solution.stop_reason = found.stop_reason;
    found.standing.best = found.best.value;
    solution.bracket = bracket_of(found.standing);
    return solution;
  }

 private:
  [[nodiscard]] const EmissionForm& form() const { return emit_ ? *emit_ : token_; }

  [[nodiscard]] RestartSetup restart_setup(const SolveSetup& setup) const {
    return {.attempts = static_cast<int>(options_.get<std::int64_t>(search_.attempts_option)),
            .budget = setup.budget.value_or(budget_),
            .start = setup.start,
            .threads = setup.threads,
            .stream = setup.stream};
  }

  [[nodiscard]] double upper_bound() const {
    if (criterion_ == Criterion::kAverage) return gain_bound(form());
    const std::shared_ptr<const Model> shown = emit_ ? showing_first_signal(*emit_) : nullptr;
    return (shown ? *shown : *model_).tabulation().at_start(TabularBound::kFib);
  }

  [[nodiscard]] Controller playable(const Restarts& found) const {
    const Controller& best = found.best.controller;
    return emit_ ? guessing_first_signal(best, *emit_, token_) : best;
  }

  [[nodiscard]] double played_value(const Controller& played) const {
    return criterion_ == Criterion::kAverage
               ? AverageReward(token_, played.memory).value(played)
               : DiscountedReturn(token_, played.memory).value(played);
  }

  void describe(const Controller& controller, Solution& solution) const {
    constexpr int kMostShown = 40;
    constexpr double kLeastShown = 5e-7;
    const std::vector<std::string> views = with_memory(form().signal_names(), controller.memory);
    std::vector<std::vector<double>> rows;
    solution.table = {{"The agent sees", "and chooses"}};
    for (int view = 0; view < controller.views(); ++view) {
      const std::span<const double> row = controller.row(view);
      rows.emplace_back(row.begin(), row.end());
      std::vector<std::string> parts;
      for (int choice = 0; view < kMostShown && choice < controller.choices(); ++choice) {
        if (row[choice] < kLeastShown) continue;
        const int kept = choice % controller.memory;
        parts.push_back(fmt::format("{}{} {:.6g}", form().action_name(choice / controller.memory),
                                    controller.memory > 1 ? fmt::format(">{}", kept) : "",
                                    row[choice]));
      }
      if (!parts.empty())
        solution.table.push_back({views[view], fmt::to_string(fmt::join(parts, ", "))});
    }
    if (controller.views() > kMostShown) {
      solution.table.push_back({fmt::format("and {} more", controller.views() - kMostShown), ""});
    }
    solution.figures.emplace_back("views", views);
    solution.figures.emplace_back("chances", std::move(rows));
  }

  ControllerSearch search_;
  const Model* model_;
  Options options_;
  Criterion criterion_;
  Budget budget_;
  EmissionForm token_;
  std::optional<EmissionForm> emit_;
};

std::unique_ptr<Solver> make_player(const ControllerSearch& search, const Model& model,
                                    Options& options, int threads) {
  const auto& file = options.get<std::string>("file");
  if (file.empty()) {
    const auto problem = std::make_shared<const Problem>(search, model, options);
    return make_controller_player(
        model, problem->token().signals, [=] { return problem->find(threads); },
        problem->repeatable());
  }
  // Read now, so that a bad file is refused before any episode starts.
  const EmissionForm token(model.tabulation().table(), First::kToken);
  Controller saved = load_controller(file, token);
  if (saved.memory > 1 && !search.has_memory) {
    throw UsageError(
        fmt::format("{} has {} memory states, so play it as memory:file=", file, saved.memory));
  }
  if (search.has_memory) {
    // So that results record the file's memory, and not the default.
    options.prefer("memory", std::int64_t{saved.memory});
    if (const auto asked = options.get<std::int64_t>("memory"); asked != saved.memory) {
      throw UsageError(fmt::format("{} has {} memory states, not {}", file, saved.memory, asked));
    }
  }
  return make_controller_player(
      model, token.signals, [saved = std::move(saved)] { return saved; }, true);
}

}  // namespace

Solution solve_controller(const ControllerSearch& search, const Model& model,
                          const Options& options, const SolveSetup& setup) {
  return Problem(search, model, options).solve(setup);
}

SolverEntry controller_entry(Description about, const ControllerSearch& search) {
  about.options.push_back(text_option("file", "", "A saved controller to play"));
  return {
      .about = std::move(about),
      .needs = {.discrete_actions = true, .one_objective = true, .table = Needs::Table::kComplete},
      .belief = "particles:count=1",
      .reads_belief = false,
      .make = std::bind_front(make_player, search),
      .solve = [search](const Model& model, Options& options, const SolveSetup& setup) {
        if (!options.get<std::string>("file").empty()) {
          throw UsageError("file= names a controller to play in eval; to save one, use --out");
        }
        return solve_controller(search, model, options, setup);
      }};
}

}  // namespace fogbench::markov
