// Values from episodes, whether simulated or read from a trace.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "fogbench/bench/analysis/analysis.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/markov/discrepancy.hpp"
#include "fogbench/solvers/markov/simulation.hpp"

namespace fogbench {
namespace {

using markov::kMethodNames;
using markov::ValueEstimate;

template <class T>
using ByMethod = std::array<std::vector<T>, kMethodNames.size()>;

ByMethod<ValueEstimate> estimate_all(std::span<const markov::Batch> batches, std::size_t keys) {
  ByMethod<ValueEstimate> all;
  for (std::size_t method = 0; method < all.size(); ++method) {
    all[method] = markov::estimate_values(batches, static_cast<markov::Method>(method),
                                          static_cast<int>(keys));
  }
  return all;
}

void tell_of_overflow(std::span<const markov::Batch> batches) {
  for (const markov::Method method : {markov::kTd, markov::kModelBased}) {
    if (!markov::overflowed(batches, method)) continue;
    tell(fmt::format(
        "{} has no values: one batch of episodes links more than {} pairs of what is valued{}",
        kMethodNames[method], markov::kMaxLinks,
        method == markov::kTd ? "; a smaller --td-lambda links fewer" : ""));
  }
}

// The root of the mean square over visits, among the keys that have a size.
template <class Size>
double typical(const std::vector<ValueEstimate>& estimates, Size size_of) {
  double squares = 0;
  double visits = 0;
  for (std::size_t key = 0; key < estimates.size(); ++key) {
    const double size = size_of(key);
    if (std::isnan(size)) continue;
    squares += estimates[key].visits * size * size;
    visits += estimates[key].visits;
  }
  return visits > 0 ? std::sqrt(squares / visits) : ValueEstimate::kUnknown;
}

class Report {
 public:
  // A method's `exact` values are empty if it has no closed form.
  Report(Analysis& analysis, ByMethod<double> exact)
      : analysis_(&analysis), exact_(std::move(exact)) {}

  void add_checkpoint(std::uint64_t episodes, const ByMethod<ValueEstimate>& all) {
    if (!errors_.empty() && errors_.back()["episodes"] == episodes) return;
    Json point = {{"episodes", episodes}};
    for (std::size_t method = 0; method < all.size(); ++method) {
      const std::vector<ValueEstimate>& found = all[method];
      point[kMethodNames[method]] = {
          {"stderr", typical(found, [&](std::size_t key) { return found[key].standard_error; })},
          {"error",
           typical(found, [&](std::size_t key) { return found[key].value - exact(method, key); })}};
    }
    errors_.push_back(point);
  }

  // `order` lists the keys as they are to be shown.
  void finish(Json about, const ByMethod<ValueEstimate>& all, const std::vector<std::string>& names,
              const std::vector<std::size_t>& order, const std::vector<double>& online) {
    add_checkpoint(about["episodes"], all);
    std::vector<std::string> headings = {about["over"] == "states" ? "State" : "The agent sees",
                                         "visits",
                                         "first visit",
                                         "every visit",
                                         fmt::format("TD({})", about["lambda"].get<double>()),
                                         "model-based"};
    if (!online.empty()) headings.emplace_back("online TD");
    Table table(headings, 1);
    for (std::size_t shown = 0; const std::size_t key : order) {
      const auto visits = static_cast<std::uint64_t>(all[markov::kEveryVisit][key].visits);
      Json entry = {{"name", names[key]}, {"visits", visits}};
      std::vector<std::string> row = {names[key], std::to_string(visits)};
      std::vector<std::string> closed_forms = {"  closed form", ""};
      for (std::size_t method = 0; method < all.size(); ++method) {
        const auto [count, value, error, reach] = all[method][key];
        entry[kMethodNames[method]] = {{"value", value},
                                       {"stderr", error},
                                       {"low", value - reach},
                                       {"high", value + reach},
                                       {"exact", exact(method, key)}};
        row.push_back(figure_text(value) +
                      (std::isnan(reach) ? "" : fmt::format(" ± {:.3g}", reach)));
        closed_forms.push_back(figure_text(exact(method, key)));
      }
      if (!online.empty()) {
        entry["online_td"] = online[key];
        row.push_back(figure_text(online[key]));
      }
      about["values"].push_back(entry);
      if (++shown > kMostShownRows) continue;
      table.add(row);
      if (!exact_[markov::kTd].empty()) table.add(closed_forms);
    }
    about["errors"] = errors_;
    analysis_->text += fmt::format(
        "\nValues from {} episodes of {} steps in all, with 95% intervals\n{}{}",
        about["episodes"].dump(), about["steps"].dump(), table.text(), cut_rows_note(order.size()));
    analysis_->result["evaluation"] = std::move(about);
  }

 private:
  [[nodiscard]] double exact(std::size_t method, std::size_t key) const {
    return exact_[method].empty() ? ValueEstimate::kUnknown : exact_[method][key];
  }

  Analysis* analysis_;
  ByMethod<double> exact_;
  Json errors_ = Json::array();
};

std::vector<std::size_t> indices(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

const char* over_text(markov::Over over) {
  return over == markov::Over::kStates ? "states" : "observations";
}

// A first visit to an observation is to other states than a later one, so it has none of these.
ByMethod<double> closed_forms(const markov::EmissionForm& form, const markov::Controller& policy,
                              markov::Over over, double lambda) {
  ByMethod<double> exact;
  markov::Discrepancy ends(form, policy.memory, {0, 1});
  ends.measure(policy);
  if (over == markov::Over::kStates) {
    exact.fill(ends.node_values());
    return exact;
  }
  markov::Discrepancy between(form, policy.memory, {lambda, 1});
  between.measure(policy);
  exact[markov::kEveryVisit] = ends.fixed_point(1).values;
  exact[markov::kTd] = between.fixed_point(0).values;
  exact[markov::kModelBased] = ends.fixed_point(0).values;
  return exact;
}

std::vector<std::string> key_names(const markov::EmissionForm& form, int memory,
                                   markov::Over over) {
  if (over == markov::Over::kObservations) return markov::with_memory(form.signal_names(), memory);
  std::vector<std::string> names(form.states());
  for (int state = 0; state < form.states(); ++state) names[state] = form.state_name(state);
  return markov::with_memory(names, memory);
}

}  // namespace

void add_simulated_values(Analysis& analysis, const markov::EmissionForm& form,
                          const markov::Controller& policy, std::uint64_t episodes,
                          markov::Over over, double lambda) {
  markov::Simulation simulation(form, policy, over, lambda, Stream(analysis.seed));
  const double length = 1 / (1 - form.discount());
  if (static_cast<double>(episodes) * length > markov::kMaxSimulatedSteps) {
    throw UsageError(fmt::format("{} episodes of {:.0f} steps pass the limit of {:g} steps",
                                 episodes, length, markov::kMaxSimulatedSteps));
  }
  Report report(analysis, closed_forms(form, policy, over, lambda));
  // Rounds double until they are about this long, and so still land on every power of two.
  const std::uint64_t longest_round = std::bit_floor(static_cast<std::uint64_t>(2e7 / length));
  Team team(analysis.threads);
  Progress progress;
  for (std::uint64_t done = 0; done < episodes;) {
    done =
        std::min(episodes, done + std::clamp<std::uint64_t>(done, markov::kBatches, longest_round));
    simulation.play_until(done, team);
    progress.show(static_cast<double>(done) / static_cast<double>(episodes),
                  fmt::format("{} episodes", done));
    if (analysis.plotted && std::has_single_bit(done)) {
      report.add_checkpoint(done, estimate_all(simulation.batches(), simulation.keys()));
    }
  }
  tell_of_overflow(simulation.batches());
  report.finish({{"over", over_text(over)},
                 {"episodes", episodes},
                 {"steps", simulation.steps()},
                 {"lambda", lambda}},
                estimate_all(simulation.batches(), simulation.keys()),
                key_names(form, policy.memory, over), indices(simulation.keys()), {});
}

void add_traced_values(Analysis& analysis, const std::string& file,
                       const markov::TraceSettings& settings) {
  Report report(analysis, {});
  const markov::TraceEvaluation traced =
      markov::evaluate_trace(file, settings, [&](const markov::TraceEvaluation& so_far) {
        if (!analysis.plotted || !std::has_single_bit(so_far.episodes)) return;
        report.add_checkpoint(so_far.episodes, estimate_all(so_far.batches, so_far.names.size()));
      });
  if (traced.cut_episodes > 0) {
    tell(
        fmt::format("a horizon cut {} of the {} episodes short, and their direct returns with them",
                    traced.cut_episodes, traced.episodes));
  }
  tell_of_overflow(traced.batches);
  std::vector<std::size_t> order = indices(traced.names.size());
  // The shorter first, so that 9 comes before 10.
  std::ranges::sort(order, {}, [&](std::size_t key) {
    return std::pair(traced.names[key].size(), std::string_view(traced.names[key]));
  });
  analysis.text += fmt::format("discount  {}\n", traced.discount);
  report.finish({{"over", over_text(traced.over)},
                 {"episodes", traced.episodes},
                 {"cut_episodes", traced.cut_episodes},
                 {"steps", traced.steps},
                 {"discount", traced.discount},
                 {"lambda", settings.lambda}},
                estimate_all(traced.batches, traced.names.size()), traced.names, order,
                traced.online ? traced.online->values() : std::vector<double>());
}

}  // namespace fogbench
