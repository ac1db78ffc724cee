#include "fogbench/solvers/markov/memory_learning.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/solvers/markov/ascent.hpp"
#include "fogbench/solvers/markov/memory_learner.hpp"

namespace fogbench::markov {
namespace {

// Where each step must end, as a share of a budget that is too small for the whole run.
constexpr double kChoosingShare = 0.05;
constexpr double kLearningShare = 0.5;
constexpr double kImprovingShare = 0.75;

class Run {
 public:
  Run(const EmissionForm& form, const MemorySettings& settings, Stream stream, Leash& leash)
      : form_(&form),
        settings_(settings),
        stream_(stream),
        leash_(&leash),
        controller_(Controller::uniform(form, settings.memory)) {}

  Attempt finish(MemoryRun& figures) {
    const Numbers updates = learn_updates(figures);
    DiscountedReturn objective(*form_, settings_.memory);
    figures.value = figures.unpolished = improve_policy(updates, objective);
    if (settings_.polish) figures.value = ascend(objective, controller_, *leash_);
    return {std::move(controller_), figures.value};
  }

 private:
  // View by action. It ignores the memory.
  [[nodiscard]] Numbers random_policy(Stream stream) const {
    const int actions = form_->actions();
    Numbers rows(form_->signals.size() * actions);
    draw_rows(rows, actions, 1, stream);
    Numbers policy;
    for (auto row = rows.begin(); row != rows.end(); row += actions) {
      for (int held = 0; held < settings_.memory; ++held) {
        policy.insert(policy.end(), row, row + actions);
      }
    }
    return policy;
  }

  Numbers learn_updates(MemoryRun& figures) {
    MemoryLearner learner(*form_, settings_, stream_.child(0));
    // Policies are ranked with the random memory attached: on parity check, all tie at 0 without.
    Numbers policy = random_policy(stream_.child(1).child(0));
    figures.first_discrepancy = learner.measure(policy);
    leash_->note(learner.discounted_return());
    for (int index = 1; index < settings_.policies && leash_->allows(kChoosingShare); ++index) {
      Numbers candidate = random_policy(stream_.child(1).child(index));
      if (const double size = learner.measure(candidate); size > figures.first_discrepancy) {
        figures.first_discrepancy = size;
        policy = std::move(candidate);
      }
    }
    figures.last_discrepancy = figures.first_discrepancy;
    for (int done = 0; done < settings_.iterations && leash_->allows(kLearningShare); ++done) {
      figures.last_discrepancy = learner.iterate(policy);
    }
    return learner.updates();
  }

  double improve_policy(const Numbers& updates, DiscountedReturn& objective) {
    Numbers logits = random_policy(stream_.child(2));
    for (double& logit : logits) logit = std::log(logit);
    SoftmaxAdam policy(std::move(logits), form_->actions(), settings_.step);
    Numbers rise(policy.chances().size());
    for (int done = 0;; ++done) {
      controller_.compose(policy.chances(), updates);
      const double value = objective.value(controller_);
      if (done == settings_.iterations || !leash_->allows(kImprovingShare)) return value;
      const Numbers& gradient = objective.slope().gradient;
      for (std::size_t pair = 0, at = 0; pair < rise.size(); ++pair) {
        rise[pair] = 0;
        for (; at < (pair + 1) * settings_.memory; ++at) {
          rise[pair] += updates[at] * gradient[at];
        }
      }
      policy.climb(rise);
    }
  }

  const EmissionForm* form_;
  MemorySettings settings_;
  Stream stream_;
  Leash* leash_;
  Controller controller_;
};

}  // namespace

std::vector<double> LearntMemory::column(double MemoryRun::* member) const {
  std::vector<double> figures(runs.size());
  std::ranges::transform(runs, figures.begin(), std::mem_fn(member));
  return figures;
}

LearntMemory learn_memory(const EmissionForm& form, const MemorySettings& settings,
                          const RestartSetup& setup) {
  std::vector<MemoryRun> runs(attempt_count(setup));
  LearntMemory learnt{run_restarts(setup, [&](int index, Stream stream, Leash& leash) {
    return Run(form, settings, stream, leash).finish(runs[index]);
  })};
  for (const int index : learnt.found.uncut) learnt.runs.push_back(runs[index]);
  return learnt;
}

}  // namespace fogbench::markov
