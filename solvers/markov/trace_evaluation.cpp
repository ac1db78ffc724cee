#include "fogbench/solvers/markov/trace_evaluation.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench::markov {
namespace {

class Evaluator {
 public:
  Evaluator(const TraceReader& reader, const TraceSettings& settings, const TraceStep& first)
      : reader_(&reader), origin_(reader.origin()) {
    result.over = settings.over.value_or(first.state.given() ? Over::kStates : Over::kObservations);
    result.discount = settings.discount.value_or(reader.discount().value_or(1));
    result.batches.assign(kBatches, Batch(result.discount, settings.lambda));
    if (settings.step) result.online.emplace(result.discount, settings.lambda, *settings.step);
  }

  void take(const TraceStep& step) {
    if (step.step == 0) check_origin();
    if (step.rewards.size() != 1) reader_->refuse("policy evaluation needs one reward for a step");
    const bool over_states = result.over == Over::kStates;
    if (over_states && !step.state.given()) reader_->refuse("the line has no state to value");
    if (!over_states && !step.last && !step.observation.given()) {
      reader_->refuse("the line has no observation to value");
    }
    // An observation follows its line's action, so it is the key of the next line.
    const int key = key_of(over_states ? step.state.text : step.step == 0 ? kStart : seen_);
    if (!over_states) seen_ = step.observation.text;
    const TraceValue& next = over_states ? step.next_state : step.observation;
    const bool is_cut = step.last && !step.terminal;
    const auto feed = [&](auto& learner) {
      // Without what follows it, a step can only stand for the rest of the episode.
      if (!is_cut || next.given()) learner.add(key, step.rewards.front());
      if (is_cut) learner.cut(next.given() ? key_of(next.text) : key);
      if (step.terminal) learner.end();
    };
    feed(result.batches[result.episodes % kBatches]);
    if (result.online) feed(*result.online);
    ++result.steps;
    result.episodes += step.last ? 1 : 0;
    result.cut_episodes += is_cut ? 1 : 0;
  }

  TraceEvaluation result;

 private:
  // No observation has the empty text.
  static inline const std::string kStart;

  void check_origin() const {
    const TraceOrigin& origin = reader_->origin();
    if (origin.cell != origin_.cell) {
      reader_->refuse(fmt::format(
          "cell {} begins here, after cell {}; values are of one policy, so choose one with --cell",
          origin.cell, origin_.cell));
    }
    if (origin.domain != origin_.domain || origin.solver != origin_.solver) {
      reader_->refuse("another domain or solver begins here; values are of one policy");
    }
  }

  int key_of(const std::string& text) {
    const auto [found, is_new] = keys_.try_emplace(text, static_cast<int>(keys_.size()));
    if (!is_new) return found->second;
    if (keys_.size() > kMaxKeys) {
      reader_->refuse(fmt::format("there are more than {} distinct {} to value", kMaxKeys,
                                  result.over == Over::kStates ? "states" : "observations"));
    }
    result.names.push_back(text.empty() ? "(start)" : text);
    return found->second;
  }

  const TraceReader* reader_;
  TraceOrigin origin_;
  std::unordered_map<std::string, int> keys_;
  std::string seen_;
};

}  // namespace

TraceEvaluation evaluate_trace(const std::filesystem::path& file, const TraceSettings& settings,
                               const std::function<void(const TraceEvaluation&)>& after_episode) {
  TraceReader reader(file);
  std::optional<Evaluator> evaluator;
  while (const TraceStep* step = reader.next()) {
    if (settings.cell && reader.origin().cell != *settings.cell) continue;
    if (!evaluator) evaluator.emplace(reader, settings, *step);
    evaluator->take(*step);
    if (step->last) after_episode(evaluator->result);
  }
  if (!evaluator) {
    throw UsageError(
        fmt::format("{} has no episode of cell {}", file.string(), settings.cell.value_or(0)));
  }
  return std::move(evaluator->result);
}

}  // namespace fogbench::markov
