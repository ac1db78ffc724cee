#include "fogbench/solvers/symbolic/macros/macro_model.hpp"

#include <atomic>

#include "fogbench/kernels/bits.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/records.hpp"
#include "fogbench/solvers/symbolic/macros/circuit.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

// Rules tried on lanes by this thread, which it has yet to add to a model's count.
thread_local std::uint64_t unrecorded = 0;

template <std::size_t Words>
class MacroModel final : public RuledModel {
  using Actions = Bits<Vector, Words>;

 public:
  MacroModel(const Model& model, const Source& source)
      : RuledModel(model, model.info(), hunches_of(model).width() + 1),
        hunches_(&hunches_of(model)),
        circuit_(model) {
    const Vocabulary& vocabulary = model.relations()->vocabulary();
    for (std::size_t index = 0; const Rule& rule : read_rules(source, vocabulary)) {
      source.blame(rule.offset, [&] { circuit_.add(rule); });
      if (rule.timing != Rule::Timing::kContinues) {
        starting_.push_back(index++);
        continue;
      }
      const Verb& verb = vocabulary.verbs[rule.verb];
      continuing_.push_back(
          {index++, *verb.first_action + 1, static_cast<Cell>(vocabulary.tuples(verb.arguments))});
    }
  }

  [[nodiscard]] Row history_at(const Situation& situation, Stream stream) const override {
    constexpr std::size_t kParticles = 1024;
    Row history = RuledModel::history_at(situation, stream);
    Buffer particles(info().state_width, kParticles);
    situation.belief.sample(particles.view(), kParticles, {stream});
    hunches_->start(particles.view(), kParticles,
                    std::span(history).subspan(situation.history.size(), hunches_->width()));
    return history;
  }

  void add_measures(Measures& measures) override {
    record();
    measures["rule_evaluations"] = static_cast<double>(evaluations_.exchange(0));
  }

  // The last cell is one more than the last action, and 0 at the root.
  void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                ConstColumns observations, std::size_t count) const override {
    RuledModel::remember(histories, visible, actions, observations, count);
    hunches_->update(hunches_in(histories), visible, actions, observations, count);
    for_each_vector(count, [=](std::size_t first, std::size_t size) {
      store(load_record<Word<Vector>, Vector>(actions, first, size) + 1U,
            histories.column(histories.width - 1) + first, size);
    });
  }

  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    if (!is_own(policy)) return RuledModel::action_sets(policy, known, sets, count);
    copy_lanes(suggest<true>(known, count), sets, count);
  }

  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override {
    if (!is_own(policy)) return RuledModel::act(policy, known, actions, count, noise);
    const ConstColumns sets = suggest<false>(known, count);
    const auto limit = static_cast<int>(info().actions.count);
    for_each_vector(count, [=, &noise](std::size_t first, std::size_t size) {
      const Actions set = at(sets, first);
      store(as_word(set.nth(Draws<Vector>(noise, first, size).choice(set.size()), limit)),
            actions.column(0) + first, size);
    });
  }

  std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                        const Noise& noise) const override {
    const std::uint64_t steps = Model::rollout(policy, batch, count, noise);
    record();
    return steps;
  }

 private:
  struct Continuation {
    std::size_t rule = 0;
    Cell first = 0;  // The values of the last cell that it may continue.
    Cell count = 0;
  };

  void record() const {
    evaluations_.fetch_add(std::exchange(unrecorded, 0), std::memory_order_relaxed);
  }

  template <class T>
  [[nodiscard]] ColumnsView<T> hunches_in(ColumnsView<T> histories) const {
    return histories.slice(inner().info().history_width, hunches_->width());
  }

  static Actions at(ConstColumns sets, std::size_t first) {
    return Actions::from([&](std::size_t word) { return load<Vector>(sets.column(word) + first); });
  }

  // A rule is skipped once no lane of the batch needs it.
  template <bool EveryRule>
  FOGBENCH_FLATTEN ConstColumns suggest(const Known& known, std::size_t count) const {
    Circuit::Pass pass(circuit_, inner_part(known), hunches_in(known.histories), count);
    const Columns legal = pass.spare(0);
    const Columns chosen = pass.spare(1);
    RuledModel::action_sets(kLegalPolicy, known, legal, count);
    const ConstColumns lasts = known.histories.slice(known.histories.width - 1, 1);
    const auto last = [=](std::size_t first) {
      return load_record<Word<Vector>, Vector>(lasts, first,
                                               std::min(kRegisterLanes, count - first));
    };
    const auto in_some_lane = [=](auto holds) {
      Mask<Vector> some = false;
      for (std::size_t first = 0; first < count; first += kRegisterLanes) {
        some = some || (holds(first) && lane_index<Vector>() < static_cast<int>(count - first));
      }
      return any(some);
    };
    // Adds to the lanes that may take more, and says whether any is left with nothing.
    const auto offer = [=](bool adds, auto offered) {
      return in_some_lane([=](std::size_t first) {
        const Actions held = at(chosen, first);
        const Actions now = held | (offered(first) & at(legal, first)).where(!held.any() || adds);
        store_record<Vector>(now, chosen, first, kRegisterLanes);
        return !now.any();
      });
    };

    for (std::size_t word = 0; word < Words; ++word)
      std::fill_n(chosen.column(word), chosen.stride, 0);
    bool open = true;
    const auto try_rule = [&](std::size_t rule, auto allowed) {
      const ConstColumns fired = pass.fired(rule);
      open = offer(EveryRule, [=](std::size_t first) { return at(fired, first) & allowed(first); });
      unrecorded += count;
    };
    for (const Continuation& each : continuing_) {
      if (!open && !EveryRule) break;
      if (!in_some_lane([=](std::size_t first) { return last(first) - each.first < each.count; }))
        continue;
      try_rule(each.rule,
               [=](std::size_t first) { return Actions::only(as_int(last(first)) - 1); });
    }
    for (const std::size_t rule : starting_) {
      if (!open && !EveryRule) break;
      try_rule(rule, [](std::size_t /*first*/) { return ~Actions::none(); });
    }
    if (open) offer(false, [](std::size_t /*first*/) { return ~Actions::none(); });
    return chosen;
  }

  const Hunches* hunches_;
  Circuit circuit_;
  std::vector<std::size_t> starting_;
  std::vector<Continuation> continuing_;
  mutable std::atomic<std::uint64_t> evaluations_ = 0;
};

}  // namespace

std::unique_ptr<RuledModel> with_macros(const Model& model, const Source& rules) {
  if (model.info().actions.set_width() == 1) return std::make_unique<MacroModel<1>>(model, rules);
  return std::make_unique<MacroModel<2>>(model, rules);
}

}  // namespace fogbench::symbolic
