#pragma once

// The adaptor from a domain's rules to Model. It is the one header that a domain file needs.

#include <memory>
#include <stdexcept>

#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/rules_policy.hpp"

namespace fogbench {

template <class Rules>
class RulesModel : public Model {
  static_assert(HasFacts<Rules>, "rules need `Facts facts() const`");
  static_assert(HasInitial<Rules>, "rules need `State initial(Draws<L>& draw) const`");
  static_assert(HasStep<Rules>,
                "rules need `Outcome<L> step(State& state, Action action, Draws<L>& draw) const`");

 public:
  explicit RulesModel(Rules rules, std::shared_ptr<const Relations> relations = nullptr)
      : Model(describe(rules)), rules_(std::move(rules)), relations_(std::move(relations)) {}

  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] const Relations* relations() const override { return relations_.get(); }

  void initial(Columns states, std::size_t count, const Noise& noise) const override {
    in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
      Draws<L> draw(noise, first, size);
      store_record<L>(rules_.initial(draw), states, first, size);
    });
  }

  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    if (batch.observations.empty()) {
      step_lanes<false>(batch, count, noise);
    } else {
      step_lanes<true>(batch, count, noise);
    }
  }

  void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                ConstColumns observations, std::size_t count) const override {
    if constexpr (!std::is_empty_v<HistoryOf<Rules, Scalar>>) {
      in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        auto history = read<HistoryOf, L>(histories, first, size);
        rules_.remember(history, read<VisibleOf, L>(visible, first, size),
                        read<ActionOf, L>(actions, first, size),
                        read<ObservationOf, L>(observations, first, size));
        store_record<L>(history, histories, first, size);
      });
    }
  }

  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    with_named<PoliciesOf<Rules>>(policy, [&]<class Policy>(Policy) {
      if constexpr (HasCandidates<Rules, Policy> || HasCandidates<Rules, Legal>) {
        in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
          const auto set = policy_set<L, Policy>(
              rules_, read<VisibleOf, L>(known.visible, first, size),
              read<HistoryOf, L>(known.histories, first, size), action_count());
          for (std::size_t word = 0; word < std::min(set.kWords, sets.width); ++word) {
            store(set.words[word], sets.column(word) + first, size);
          }
        });
      } else {
        all_actions(sets, count);
      }
    });
  }

  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override {
    with_named<PoliciesOf<Rules>>(policy, [&]<class Policy>(Policy) {
      in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        Draws<L> draw(noise, first, size);
        store_record<L>(policy_action<Policy>(
                            rules_, read<VisibleOf, L>(known.visible, first, size),
                            read<HistoryOf, L>(known.histories, first, size), action_count(), draw),
                        actions, first, size);
      });
    });
  }

  std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                        const Noise& noise) const override {
    std::uint64_t steps = 0;
    with_named<PoliciesOf<Rules>>(policy, [&]<class Policy>(Policy) {
      std::size_t first = 0;
      const auto run = [&]<class L>(L) {
        const std::size_t size = std::min(L::kLanes, count - first);
        steps += fused_rollout<L, Policy>(rules_, info(), batch, noise, first, size);
        first += size;
      };
      if constexpr (LaneRules<Rules>) {
        // Each step waits for the last, so further registers of lanes cost little.
        constexpr std::size_t kRegisters = rollout_registers<Rules>();
        while (count - first > std::max<std::size_t>(kRegisters / 2, 1) * Vector::kLanes) {
          run(Simd<kRegisters>());
        }
        while (count > 1 && first < count) run(Vector());
      }
      while (first < count) run(Scalar());
    });
    return steps;
  }

  void log_likelihood(ConstColumns next_states, ConstColumns actions, ConstColumns observations,
                      float* out, std::size_t count) const override {
    if constexpr (HasLikelihood<Rules>) {
      in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        const auto value = rules_.log_likelihood(read<StateOf, L>(next_states, first, size),
                                                 read<ActionOf, L>(actions, first, size),
                                                 read<ObservationOf, L>(observations, first, size));
        store(static_cast<Real<L>>(value), out + first, size);
      });
    } else {
      throw std::logic_error("this domain has no likelihood");
    }
  }

  void exchange(Columns one, Columns other, std::size_t count, const Noise& noise) const override {
    if constexpr (HasExchange<Rules>) {
      in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        Draws<L> draw(noise, first, size);
        auto left = read<StateOf, L>(one, first, size);
        auto right = read<StateOf, L>(other, first, size);
        rules_.exchange(left, right, draw);
        store_record<L>(left, one, first, size);
        store_record<L>(right, other, first, size);
      });
    } else {
      throw std::logic_error("this domain has no exchange between particles");
    }
  }

  void transform(Columns states, ConstColumns histories, std::size_t count,
                 const Noise& noise) const override {
    if constexpr (HasTransform<Rules>) {
      alter<HistoryOf>(states, histories, count, noise,
                       [this](auto&... arguments) { rules_.transform(arguments...); });
    }
  }

  void repair(Columns next_states, ConstColumns observations, std::size_t count,
              const Noise& noise) const override {
    if constexpr (HasRepair<Rules>) {
      alter<ObservationOf>(next_states, observations, count, noise,
                           [this](auto&... arguments) { rules_.repair(arguments...); });
    }
  }

  void bins(ConstColumns states, Cell* out, std::size_t count) const override {
    if constexpr (HasBins<Rules>) {
      in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        store(as_word(rules_.bin(read<StateOf, L>(states, first, size))), out + first, size);
      });
    } else {
      throw std::logic_error("this domain has no bins");
    }
  }

  [[nodiscard]] std::string picture(RowView state) const override {
    if constexpr (requires(const StateOf<Rules, Scalar>& own) { rules_.picture(own); }) {
      return rules_.picture(read<StateOf, Scalar>(repeated(state), 0, 1));
    } else {
      return {};
    }
  }

 protected:
  void own_state_values(BoundId bound, ConstColumns states, float* out,
                        std::size_t count) const override {
    if constexpr (std::tuple_size_v<BoundsOf<Rules>> > 0) {
      with_named<BoundsOf<Rules>>(bound, [&]<class Bound>(Bound) {
        in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
          store(static_cast<Real<L>>(rules_.value(Bound(), read<StateOf, L>(states, first, size))),
                out + first, size);
        });
      });
    }
  }

  // Calls body(L(), first, size) over the batch, with the widest lanes that the rules allow.
  // The body holds copies of its views, so that stores cannot force them to be read again.
  template <class Wide = Vector, class Body>
  FOGBENCH_FLATTEN static void in_lanes(std::size_t count, Body body) {
    if constexpr (LaneRules<Rules>) {
      if (count > 1) {
        for (std::size_t first = 0; first < count; first += Wide::kLanes) {
          body(Wide(), first, std::min(Wide::kLanes, count - first));
        }
        return;
      }
    }
    for (std::size_t lane = 0; lane < count; ++lane) body(Scalar(), lane, 1);
  }

  template <template <class, class> class Part, class L>
  static Part<Rules, L> read(const ConstColumns& from, std::size_t first, std::size_t size) {
    static_assert(kRecordWidth<Part<Rules, L>, L> == kWidth<Part>,
                  "in lane rules every member must be an Int<L>, a Word<L> or a Real<L>");
    return load_record<Part<Rules, L>, L>(from, first, size);
  }

  // Calls body with the index-th type of the tuple Named.
  template <class Named, class Body>
  static void with_named(std::size_t index, Body body) {
    std::size_t position = 0;
    std::apply([&](auto... named) { ((position++ == index ? body(named) : void()), ...); },
               Named());
  }

 private:
  template <template <class, class> class Part>
  static constexpr std::size_t kWidth = kRecordWidth<Part<Rules, Scalar>, Scalar>;

  static ModelInfo describe(const Rules& rules) {
    ModelInfo info;
    static_cast<Facts&>(info) = rules.facts();
    info.state_width = kWidth<StateOf>;
    info.visible_width = kWidth<VisibleOf>;
    info.history_width = kWidth<HistoryOf>;
    info.actions = {kWidth<ActionOf>, info.action_count};
    info.observations = {kWidth<ObservationOf>, info.observation_count};
    info.objectives = kWidth<RewardOf>;
    // Only the rules know how much of an UpTo is in use.
    if constexpr (requires { rules.state_width(); }) info.state_width = rules.state_width();
    if constexpr (requires { rules.observation_width(); }) {
      info.observations.width = rules.observation_width();
    }
    std::apply([&](auto... policy) { info.policies = {std::string(policy.kName)...}; },
               PoliciesOf<Rules>());
    std::apply([&](auto... bound) { info.bounds = {{std::string(bound.kName), bound.kSide}...}; },
               BoundsOf<Rules>());
    info.has_likelihood = HasLikelihood<Rules>;
    info.has_exchange = HasExchange<Rules>;
    info.has_transform = HasTransform<Rules>;
    info.has_repair = HasRepair<Rules>;
    info.has_bins = HasBins<Rules>;
    return info;
  }

  [[nodiscard]] int action_count() const { return static_cast<int>(info().actions.count); }

  // Calls change(state, its row of `given`, draw) on each state, in place.
  template <template <class, class> class Given, class Change>
  static void alter(Columns states, ConstColumns given, std::size_t count, const Noise& noise,
                    Change change) {
    in_lanes(count, [=]<class L>(L, std::size_t first, std::size_t size) {
      Draws<L> draw(noise, first, size);
      auto state = read<StateOf, L>(states, first, size);
      const auto row = read<Given, L>(given, first, size);
      change(state, row, draw);
      store_record<L>(state, states, first, size);
    });
  }

  template <bool Observed>
  void step_lanes(const StepBatch& batch, std::size_t count, const Noise& noise) const {
    // Filters step whole blocks without observations. Searches step a few vectors at a time.
    using Wide = Simd<Observed ? 1 : rollout_registers<Rules>()>;
    in_lanes<Wide>(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
      Draws<L> draw(noise, first, size);
      auto state = read<StateOf, L>(batch.states, first, size);
      const auto outcome = rules_.step(state, read<ActionOf, L>(batch.actions, first, size), draw);
      store_record<L>(state, batch.next_states, first, size);
      if constexpr (Observed) store_record<L>(outcome.observation, batch.observations, first, size);
      store_record<L>(outcome.reward, batch.rewards, first, size);
      store(select(outcome.terminal, 1U, 0U), batch.terminal + first, size);
    });
  }

  Rules rules_;
  std::shared_ptr<const Relations> relations_;
};

template <class Rules>
std::shared_ptr<const Model> make_model(Rules rules,
                                        std::shared_ptr<const Relations> relations = nullptr) {
  return std::make_shared<RulesModel<Rules>>(std::move(rules), std::move(relations));
}

}  // namespace fogbench
