// The published models, against values that were computed independently of this project.

#include <fstream>
#include <nlohmann/json.hpp>

#include "fogbench/solvers/markov/average_reward.hpp"
#include "fogbench/solvers/markov/discrepancy.hpp"
#include "fogbench/solvers/markov/memoryless_search.hpp"
#include "solvers/markov/forms.hpp"

namespace fogbench::markov {
namespace {

using Json = nlohmann::json;

class MarkovReference : public samples::Published {
 protected:
  [[nodiscard]] Json reference() const {
    return Json::parse(std::ifstream(folder() / "reference/tabular.json"));
  }

  // Calls check(form, its listed values) for every model in each form that it has.
  template <class Check>
  void for_each_form(Check check) const {
    const Json models = reference()["models"];
    int checked = 0;
    for (const auto& model : models.items()) {
      for (const char* first : {"token", "emit"}) {
        if (!model.value().contains(first)) continue;
        SCOPED_TRACE(model.key() + " " + first);
        check(Problem(read_model(source(model.key())), parse_first(first)).form,
              model.value()[first]);
        ++checked;
      }
    }
    EXPECT_EQ(checked, 18);
  }
};

// The reference has a row for every observation, and then one for the token.
int listed_row(const EmissionForm& form, int signal) {
  return std::min(form.signals[signal].observation, form.source->observations);
}

void expect_close(double ours, double listed) {
  EXPECT_NEAR(ours, listed, 1e-8 * (1 + std::abs(listed)));
}

Controller test_controller(const EmissionForm& form, int memory) {
  Controller controller = Controller::uniform(form, memory);
  Numbers policy;
  Numbers updates;
  const auto add_row = [](Numbers& rows, int width, auto weight) {
    double sum = 0;
    for (int k = 0; k < width; ++k) sum += weight(k);
    for (int k = 0; k < width; ++k) rows.push_back(weight(k) / sum);
  };
  for (int view = 0; view < controller.views(); ++view) {
    const int o = listed_row(form, view / memory);
    add_row(policy, form.actions(), [&](int a) { return 1 + ((o + 2 * a) % 5); });
    for (int a = 0; a < form.actions(); ++a) {
      add_row(updates, memory,
              [&](int n) { return 1 + ((a + 2 * o + 3 * (view % memory) + (o + 1) * n) % 4); });
    }
  }
  controller.compose(policy, updates);
  return controller;
}

TEST_F(MarkovReference, ValuesAndGradients) {
  for_each_form([](const EmissionForm& form, const Json& listed) {
    DiscountedReturn objective(form, 1);
    expect_close(objective.value(Controller::uniform(form, 1)), listed["uniform_value"]);
    expect_close(AverageReward(form, 1).value(Controller::uniform(form, 1)),
                 listed["uniform_gain"]);
    expect_close(objective.value(test_controller(form, 1)), listed["test_policy"]["value"]);
    const Numbers& gradient = objective.slope().gradient;
    for (int signal = 0; signal < std::ssize(form.signals); ++signal) {
      const auto row = std::span(gradient).subspan(signal * form.actions(), form.actions());
      const double mean = std::reduce(row.begin(), row.end()) / form.actions();
      const Json& centred = listed["test_policy"]["gradient_centred"][listed_row(form, signal)];
      for (int action = 0; action < form.actions(); ++action)
        expect_close(row[action] - mean, centred[action]);
    }
  });
}

TEST_F(MarkovReference, FixedPointsAndDiscrepancies) {
  for_each_form([](const EmissionForm& form, const Json& all) {
    const Json& listed = all["test_policy"];
    Discrepancy half(form, 1, {0.5, 1});
    half.measure(test_controller(form, 1));
    Discrepancy ends(form, 1, {0, 1});
    const Distances distances = ends.measure(test_controller(form, 1));
    for (const auto& [name, ours] :
         {std::pair("q_sq_uniform", distances.q_uniform),
          std::pair("v_sq_uniform", distances.v_uniform),
          std::pair("q_sq_occupancy", distances.q_occupancy),
          std::pair("v_sq_occupancy", distances.v_occupancy), std::pair("q_max", distances.q_max),
          std::pair("v_max", distances.v_max)}) {
      expect_close(ours, listed["discrepancy"][name]);
    }
    for (int signal = 0; signal < std::ssize(form.signals); ++signal) {
      const int row = listed_row(form, signal);
      expect_close(half.fixed_point(0).values[signal], listed["V_lambda_half"][row]);
      for (const int side : {0, 1}) {
        const FixedPoint& point = ends.fixed_point(side);
        expect_close(point.values[signal], listed["V_lambda_" + std::to_string(side)][row]);
        for (int action = 0; action < form.actions(); ++action) {
          expect_close(point.action_values[(signal * form.actions()) + action],
                       listed["Q_lambda_" + std::to_string(side)][row][action]);
        }
      }
    }
  });
}

TEST_F(MarkovReference, BestMemorylessValuesAreReached) {
  for_each_form([](const EmissionForm& form, const Json& listed) {
    const double best = listed["best_memoryless"]["value"];
    EXPECT_GE(search_memoryless(form, Criterion::kDiscounted, attempts(30)).found.best.value,
              best - (1e-6 * (1 + std::abs(best))));
  });
}

TEST_F(MarkovReference, DiscrepanciesAndGradientWithMemory) {
  const Json models = reference()["memory"];
  for (const auto& model : models.items()) {
    SCOPED_TRACE(model.key());
    const Problem problem(read_model(source(model.key())), First::kEmit);
    const Controller controller = test_controller(problem.form, 2);
    Discrepancy discrepancy(problem.form, 2, {0, 1});
    expect_close(discrepancy.measure(controller).q_uniform, model.value()["q_sq_uniform"]);
    if (!model.value().contains("gradient_logit_next0")) continue;
    const Numbers& gradient = discrepancy.memory_gradient();
    for (int view = 0, at = 0; view < controller.views(); ++view) {
      for (int action = 0; action < controller.actions; ++action, at += 2) {
        const double zero = controller.chances[at];
        const double one = controller.chances[at + 1];
        const double listed = model.value()["gradient_logit_next0"][action]
                                           [listed_row(problem.form, view / 2)][view % 2];
        EXPECT_NEAR(zero * one / (zero + one) * (gradient[at] - gradient[at + 1]), listed, 1e-9);
      }
    }
  }
}

TEST_F(MarkovReference, BuiltInPuzzlesAreTheirFiles) {
  samples::expect_same(Problem("tmaze:cue=unseen", First::kToken).table,
                       read_model(source("tmaze5.pomdp")));
  samples::expect_same(Problem("parity-check:cue=unseen", First::kToken).table,
                       read_model(source("parity_check.pomdp")));
}

}  // namespace
}  // namespace fogbench::markov
