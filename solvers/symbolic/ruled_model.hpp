#pragma once

#include "fogbench/domains/wrapper.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::symbolic {

inline constexpr const char* kRulesPolicy = "rules";

// A model with one more rollout policy, the last, and more cells at the end of its history.
// The model that it wraps outlives it.
class RuledModel : public ModelWrapper {
 public:
  // The longer history, for the root of a search.
  [[nodiscard]] virtual Row history_at(const Situation& situation, Stream /*stream*/) const {
    Row history(situation.history.begin(), situation.history.end());
    history.resize(info().history_width);
    return history;
  }
  // What it has counted since the last call.
  virtual void add_measures(Measures& /*measures*/) {}

  void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                ConstColumns observations, std::size_t count) const override {
    inner().remember(histories.slice(0, inner().info().history_width),
                     visible.slice(0, inner().info().visible_width), actions, observations, count);
  }
  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    inner().action_sets(is_own(policy) ? kLegalPolicy : policy, inner_part(known), sets, count);
  }
  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override {
    inner().act(is_own(policy) ? kLegalPolicy : policy, inner_part(known), actions, count, noise);
  }
  [[nodiscard]] const Tabulation& tabulation() const override { return inner().tabulation(); }

 protected:
  RuledModel(const Model& model, ModelInfo info, std::size_t more_history)
      : ModelWrapper({std::shared_ptr<void>(), &model}, extended(std::move(info), more_history)) {}

  [[nodiscard]] bool is_own(PolicyId policy) const { return policy + 1 == info().policies.size(); }
  [[nodiscard]] Known inner_part(const Known& known) const {
    return {known.visible.slice(0, inner().info().visible_width),
            known.histories.slice(0, inner().info().history_width)};
  }

 private:
  static ModelInfo extended(ModelInfo info, std::size_t more_history) {
    info.history_width += more_history;
    info.policies.emplace_back(kRulesPolicy);
    return info;
  }
};

}  // namespace fogbench::symbolic
