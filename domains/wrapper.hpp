#pragma once

#include <memory>
#include <utility>

#include "fogbench/domains/model.hpp"

namespace fogbench {

// A model that passes every call to another. A wrapper overrides what it changes. Rollouts go
// through its own act and step, and its tabular form is built from its own rules.
class ModelWrapper : public Model {
 public:
  void initial(Columns states, std::size_t count, const Noise& noise) const override {
    inner_->initial(states, count, noise);
  }
  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    inner_->step(batch, count, noise);
  }
  void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                ConstColumns observations, std::size_t count) const override {
    inner_->remember(histories, visible, actions, observations, count);
  }
  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    inner_->action_sets(policy, known, sets, count);
  }
  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override {
    inner_->act(policy, known, actions, count, noise);
  }
  void log_likelihood(ConstColumns next_states, ConstColumns actions, ConstColumns observations,
                      float* out, std::size_t count) const override {
    inner_->log_likelihood(next_states, actions, observations, out, count);
  }
  void exchange(Columns one, Columns other, std::size_t count, const Noise& noise) const override {
    inner_->exchange(one, other, count, noise);
  }
  void transform(Columns states, ConstColumns histories, std::size_t count,
                 const Noise& noise) const override {
    inner_->transform(states, histories, count, noise);
  }
  void repair(Columns next_states, ConstColumns observations, std::size_t count,
              const Noise& noise) const override {
    inner_->repair(next_states, observations, count, noise);
  }
  void bins(ConstColumns states, Cell* out, std::size_t count) const override {
    inner_->bins(states, out, count);
  }
  [[nodiscard]] const Relations* relations() const override { return inner_->relations(); }
  [[nodiscard]] std::string picture(RowView state) const override { return inner_->picture(state); }

 protected:
  ModelWrapper(const std::shared_ptr<const Model>& inner, ModelInfo info)
      : Model(std::move(info)), inner_(inner) {}

  [[nodiscard]] const Model& inner() const { return *inner_; }

  void own_state_values(BoundId bound, ConstColumns states, float* out,
                        std::size_t count) const override {
    inner_->state_values(bound, states, out, count);
  }

 private:
  std::shared_ptr<const Model> inner_;
};

}  // namespace fogbench
