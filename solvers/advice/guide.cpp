#include "fogbench/solvers/advice/guide.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/lanes.hpp"

namespace fogbench::advice {
namespace {

template <class T>
using Lanes = std::array<T, Guide::kMostLanes>;

class TableGuide final : public Guide {
 public:
  TableGuide(const Model& model, const ActionValues& values, std::vector<Cell> best_actions)
      : rows_(&model.tabulation().rows()), values_(values), best_actions_(std::move(best_actions)) {
    best_actions_.push_back(0);  // For a state that has no row.
  }

  void action_values(ConstColumns states, RealColumns out, std::size_t count) const override {
    Lanes<Cell> indices;
    rows_->find(states, indices.data(), count);
    for (Cell action = 0; action < out.width; ++action) {
      values_.action_values(action, indices.data(), out.column(action), count);
    }
  }

  void best_actions(ConstColumns states, Cell* out, std::size_t count) const override {
    rows_->find(states, out, count);
    for (Cell& index : std::span(out, count)) index = best_actions_[index];
  }

 private:
  const StateRows* rows_;
  ValueLanes values_;
  std::vector<Cell> best_actions_;
};

class LookaheadGuide final : public Guide {
 public:
  LookaheadGuide(const Model& model, BoundId bound) : model_(&model), bound_(bound) {
    constexpr int kSamplesIfRandom = 16;
    if (steps_at_random()) samples_ = kSamplesIfRandom;
  }

  void action_values(ConstColumns states, RealColumns out, std::size_t count) const override {
    for (Cell action = 0; action < out.width; ++action) {
      std::fill_n(out.column(action), count, 0.0F);
      for (int sample = 0; sample < samples_; ++sample) {
        add_step(states, action, sample, out.column(action), count);
      }
    }
  }

  void best_actions(ConstColumns states, Cell* out, std::size_t count) const override {
    const RealColumns values = value_scratch(model_->info().actions.count);
    action_values(states, values, count);
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      Real<Vector> best = load<Vector>(values.column(0) + first, lanes);
      Word<Vector> chosen = 0U;
      for (Cell action = 1; action < values.width; ++action) {
        const Real<Vector> value = load<Vector>(values.column(action) + first, lanes);
        chosen = select(value > best, action, chosen);
        best = max(best, value);
      }
      store(chosen, out + first, lanes);
    });
  }

 private:
  // Every lane draws the same numbers, so that a value depends on the state alone.
  void add_step(ConstColumns states, Cell action, int sample, float* sums,
                std::size_t count) const {
    static constexpr Lanes<Cell> kOneKey{};
    thread_local Buffer next;
    if (next.view().width != states.width) next = {states.width, kMostLanes};
    alignas(64) Lanes<float> rewards;
    alignas(64) Lanes<float> futures;
    alignas(64) Lanes<Cell> ended;
    model_->step(
        {states, repeated({&action, 1}), next.view(), {}, {rewards.data(), 0, 1}, ended.data()},
        count, {.stream = Stream(sample), .keys = kOneKey.data()});
    model_->state_values(bound_, next.view(), futures.data(), count);
    const auto discount = static_cast<float>(model_->info().discount);
    const float share = 1.0F / static_cast<float>(samples_);
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      const Real<Vector> future = select(load<Vector>(&ended[first], lanes) == 0U,
                                         load<Vector>(&futures[first], lanes), 0.0F);
      const Real<Vector> value = load<Vector>(&rewards[first], lanes) + future * discount;
      store(load<Vector>(sums + first, lanes) + value * share, sums + first, lanes);
    });
  }

  // Whether other draws change any value at a sample of the start states.
  [[nodiscard]] bool steps_at_random() const {
    constexpr int kProbes = 8;
    Buffer states(model_->info().state_width, kMostLanes);
    model_->initial(states.view(), kMostLanes, {});
    for (Cell action = 0; action < model_->info().actions.count; ++action) {
      std::array<Lanes<float>, kProbes> values{};
      for (int sample = 0; sample < kProbes; ++sample) {
        add_step(states.view(), action, sample, values[sample].data(), kMostLanes);
        if (values[sample] != values[0]) return true;
      }
    }
    return false;
  }

  const Model* model_;
  BoundId bound_;
  int samples_ = 1;
};

}  // namespace

std::unique_ptr<Guide> table_guide(const Model& model, const ActionValues& values,
                                   std::vector<Cell> best_actions) {
  return std::make_unique<TableGuide>(model, values, std::move(best_actions));
}

std::unique_ptr<Guide> bound_guide(const Model& model, const std::string& bound) {
  const BoundId id = model.bound(bound);
  const std::size_t own_bounds = model.info().bounds.size();
  if (id < own_bounds) return std::make_unique<LookaheadGuide>(model, id);
  // A tabular bound has its action values at hand, and exactly.
  const Tabulation& tabulation = model.tabulation();
  const ActionValues& values = tabulation.values(static_cast<TabularBound>(id - own_bounds));
  std::vector<Cell> best(tabulation.dynamics().states);
  for (int state = 0; state < std::ssize(best); ++state) {
    best[state] = std::ranges::max_element(values.of(state)) - values.of(state).begin();
  }
  return table_guide(model, values, std::move(best));
}

std::string usual_bound(const Model& model) {
  try {
    return model.bound_info(model.bound("mdp")).name;
  } catch (const UsageError& lack) {
    const std::vector<BoundInfo>& bounds = model.info().bounds;
    const auto upper = std::ranges::find(bounds, BoundInfo::Side::kUpper, &BoundInfo::side);
    if (upper != bounds.end()) return upper->name;
    throw UsageError(fmt::format(
        "advised needs each state's value to judge a suggestion by, but there is no upper bound, "
        "and {}",
        lack.what()));
  }
}

RealColumns value_scratch(std::size_t actions) {
  thread_local RealBuffer values;
  if (values.view().width != actions) values = {actions, Guide::kMostLanes};
  return values.view();
}

}  // namespace fogbench::advice
