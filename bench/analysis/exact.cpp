// What the closed forms say about one policy, or about a line of them.

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "fogbench/bench/analysis/analysis.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/discrepancy.hpp"

namespace fogbench {
namespace {

// Whether it is too large to be rounding.
bool is_real(const markov::Distances& distances, const markov::EmissionForm& form) {
  const auto [lowest, highest] = std::ranges::minmax(form.source->rewards);
  return std::sqrt(distances.q_uniform) > 1e-9 * std::max(-lowest, highest) / (1 - form.discount());
}

// A symmetric policy can cancel the discrepancy, and a symmetric model can cancel it for every
// memoryless one. If the signals are Markov it is 0 with any memory, so random controllers may
// still show that they are not. Returns the first kind that does, or null.
const char* random_witness(const markov::EmissionForm& form, Stream stream) {
  for (const int memory : {1, 2}) {
    if (form.terms(memory) > markov::kMaxTerms) break;
    markov::Controller random = markov::Controller::uniform(form, memory);
    markov::draw_rows(random.chances, random.choices(), 1, stream);
    if (is_real(markov::Discrepancy(form, memory, {0, 1}).measure(random), form)) {
      return memory == 1 ? "a random policy" : "a random policy with a bit of memory";
    }
  }
  return nullptr;
}

void add_views(Analysis& analysis, const markov::EmissionForm& form, int memory,
               const markov::Discrepancy& discrepancy) {
  const std::vector<std::string> names = markov::with_memory(form.signal_names(), memory);
  const markov::FixedPoint& one = discrepancy.fixed_point(0);
  const markov::FixedPoint& other = discrepancy.fixed_point(1);
  Table table({"The agent sees", "visits", fmt::format("V at λ = {}", one.lambda),
               fmt::format("V at λ = {}", other.lambda)},
              1);
  for (std::size_t view = 0; view < names.size(); ++view) {
    const auto action_values = [&](const markov::FixedPoint& point) {
      const double* first = &point.action_values[view * form.actions()];
      return std::vector(first, first + form.actions());
    };
    const double visits = discrepancy.view_visits()[view];
    analysis.result["views"].push_back({{"name", names[view]},
                                        {"visits", visits},
                                        {"v", {one.values[view], other.values[view]}},
                                        {"q", {action_values(one), action_values(other)}}});
    if (view >= kMostShownRows) continue;
    table.add({names[view], figure_text(visits), figure_text(one.values[view]),
               figure_text(other.values[view])});
  }
  analysis.text += '\n' + table.text() + cut_rows_note(names.size());
}

// Returns the best point, which is sought between the neighbours of the best of the grid.
Json add_curve(markov::Objective& objective, markov::Controller policy, Json& curve) {
  constexpr int kIntervals = 200;
  const auto loss = [&](double p) {
    for (std::size_t k = 0; k < policy.chances.size(); ++k)
      policy.chances[k] = k % 2 == 0 ? p : 1 - p;
    return -objective.value(policy);
  };
  std::pair<double, double> best = {0, std::numeric_limits<double>::infinity()};
  for (int point = 0; point <= kIntervals; ++point) {
    const double p = static_cast<double>(point) / kIntervals;
    const double here = loss(p);
    curve.push_back({p, -here});
    if (here < best.second) best = {p, here};
  }
  const auto refined = boost::math::tools::brent_find_minima(
      loss, std::max(best.first - (1.0 / kIntervals), 0.0),
      std::min(best.first + (1.0 / kIntervals), 1.0), std::numeric_limits<double>::digits / 2);
  if (refined.second < best.second) best = refined;
  return {{"p", best.first}, {"value", -best.second}};
}

}  // namespace

std::string cut_rows_note(std::size_t rows) {
  return rows > kMostShownRows
             ? fmt::format("and {} more; --json has them all\n", rows - kMostShownRows)
             : "";
}

std::string figure_text(double value) {
  return std::isnan(value) ? "n/a" : fmt::format("{:.6g}", value);
}

void add_discrepancy(Analysis& analysis, const markov::EmissionForm& form,
                     const markov::Controller& policy, std::array<double, 2> lambdas) {
  markov::Discrepancy discrepancy(form, policy.memory, lambdas);
  const markov::Distances distances = discrepancy.measure(policy);
  const double gain = markov::AverageReward(form, policy.memory).value(policy);
  const char* witness =
      is_real(distances, form) ? "this policy" : random_witness(form, Stream(analysis.seed));
  analysis.result.update({{"value", discrepancy.discounted_return()},
                          {"gain", gain},
                          {"lambdas", lambdas},
                          {"discrepancy", distances.q_uniform},
                          {"hides_state", witness != nullptr},
                          {"witness", witness != nullptr ? Json(witness) : Json()},
                          {"distances",
                           {{"q_uniform", distances.q_uniform},
                            {"v_uniform", distances.v_uniform},
                            {"q_occupancy", distances.q_occupancy},
                            {"v_occupancy", distances.v_occupancy},
                            {"q_max", distances.q_max},
                            {"v_max", distances.v_max}}}});
  Table table({}, 2);
  table.add({"value", figure_text(discrepancy.discounted_return())});
  table.add({"gain", figure_text(gain)});
  table.add({"discrepancy", figure_text(distances.q_uniform)});
  analysis.text += table.text();
  analysis.text +=
      witness != nullptr
          ? fmt::format("The observations hide state: {} has a discrepancy.\n", witness)
          : "No sign of hidden state: random policies have no discrepancy either.\n";
  add_views(analysis, form, policy.memory, discrepancy);
}

void add_mixture(Analysis& analysis, const markov::EmissionForm& form) {
  const markov::Controller policy = markov::Controller::uniform(form, 1);
  markov::DiscountedReturn discounted(form, 1);
  markov::AverageReward average(form, 1);
  Json mixture = {{"action", form.action_name(0)}};
  Table table({"With one p for " + form.action_name(0), "best", "at p"}, 1);
  for (const auto& [name, objective] : std::array<std::pair<const char*, markov::Objective*>, 2>{
           {{"value", &discounted}, {"gain", &average}}}) {
    Json curve;
    const Json best = add_curve(*objective, policy, curve);
    mixture[name] = {{"best", best}, {"curve", curve}};
    table.add({name, figure_text(best["value"]), figure_text(best["p"])});
  }
  analysis.result["mixture"] = mixture;
  analysis.text += '\n' + table.text();
}

}  // namespace fogbench
