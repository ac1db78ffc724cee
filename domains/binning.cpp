#include "fogbench/domains/binning.hpp"

#include <algorithm>
#include <bit>

#include "fogbench/domains/wrapper.hpp"
#include "fogbench/kernels/draws.hpp"

namespace fogbench {
namespace {

// Every combination of the axes' choices. The first axis changes fastest.
class ActionGrid {
 public:
  explicit ActionGrid(std::vector<ActionAxis> axes) : axes_(std::move(axes)) {
    for (const ActionAxis& axis : axes_) size_ *= axis.parts;
    points_ = {axes_.size(), size_};
    for (std::size_t point = 0; point < size_; ++point) {
      std::size_t rest = point;
      for (std::size_t index = 0; const auto& [lowest, highest, parts] : axes_) {
        const float share = (static_cast<float>(rest % parts) + 0.5F) / static_cast<float>(parts);
        points_.view().at(index++, point) = as_word(lowest + (share * (highest - lowest)));
        rest /= parts;
      }
    }
  }

  [[nodiscard]] bool in_use() const { return !axes_.empty(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  // The domain's own form of these actions. It is valid until this thread's next use of a grid.
  [[nodiscard]] ConstColumns decode(ConstColumns actions, std::size_t count) const {
    if (!in_use()) return actions;
    if (actions.shared) {
      ConstColumns point = points_.view().from(*actions.data);
      point.shared = true;
      return point;
    }
    const Columns decoded = scratch(count);
    gather_lanes(points_.view(), size_, {actions.data, count}, decoded);
    return decoded;
  }

  [[nodiscard]] Cell nearest(ConstColumns actions, std::size_t lane) const {
    Cell point = 0;
    for (std::size_t index = axes_.size(); index-- > 0;) {
      const auto& [lowest, highest, parts] = axes_[index];
      const float share =
          (std::bit_cast<float>(actions.at(index, lane)) - lowest) / (highest - lowest);
      const auto last = static_cast<float>(parts - 1);
      point = (point * parts) + static_cast<Cell>(std::clamp(share * (last + 1), 0.0F, last));
    }
    return point;
  }

  [[nodiscard]] Columns scratch(std::size_t count) const {
    thread_local Row cells;
    cells.resize(std::max(cells.size(), count * axes_.size()));
    return {cells.data(), count, axes_.size()};
  }

 private:
  std::vector<ActionAxis> axes_;
  std::size_t size_ = 1;
  Buffer points_;
};

class BinnedModel final : public ModelWrapper {
 public:
  BinnedModel(const std::shared_ptr<const Model>& inner, float bin, ActionGrid grid)
      : ModelWrapper(inner, describe(*inner, bin, grid)), bin_(bin), grid_(std::move(grid)) {}

  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    StepBatch own = batch;
    own.actions = grid_.decode(batch.actions, count);
    own.observations = readings(batch.observations);
    inner().step(own, count, noise);
    if (bin_ > 0 && !batch.observations.empty()) {
      name_bins(own.observations, batch.observations.data, count);
    }
  }

  void remember(Columns histories, ConstColumns visible, ConstColumns actions,
                ConstColumns observations, std::size_t count) const override {
    if (info().history_width == 0) return;
    inner().remember(histories, visible, grid_.decode(actions, count), readings(observations),
                     count);
  }

  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    if (grid_.in_use()) {
      all_actions(sets, count);
    } else {
      inner().action_sets(policy, known, sets, count);
    }
  }

  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override {
    const Columns wanted = grid_.in_use() ? grid_.scratch(count) : actions;
    inner().act(policy, known, wanted, count, noise);
    for (std::size_t lane = 0; grid_.in_use() && lane < count; ++lane) {
      actions.at(0, lane) = grid_.nearest(wanted, lane);
    }
  }

  std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                        const Noise& noise) const override {
    return grid_.in_use() ? Model::rollout(policy, batch, count, noise)
                          : inner().rollout(policy, batch, count, noise);
  }

  void log_likelihood(ConstColumns next_states, ConstColumns actions, ConstColumns observations,
                      float* out, std::size_t count) const override {
    inner().log_likelihood(next_states, grid_.decode(actions, count), readings(observations), out,
                           count);
  }

  void repair(Columns next_states, ConstColumns observations, std::size_t count,
              const Noise& noise) const override {
    inner().repair(next_states, readings(observations), count, noise);
  }

  [[nodiscard]] const Tabulation& tabulation() const override { return inner().tabulation(); }

 private:
  static ModelInfo describe(const Model& inner, float bin, const ActionGrid& grid) {
    ModelInfo info = inner.info();
    if (bin > 0) {
      info.observation_count = std::int64_t{1} << 32;
      info.observations = {info.observations.width + 1, info.observation_count};
    }
    if (grid.in_use()) {
      info.action_count = static_cast<std::int64_t>(grid.size());
      info.actions = {1, info.action_count};
      for (Cell point = 0; point < grid.size(); ++point) {
        info.action_names.push_back(
            inner.action_name(grid.decode(repeated({&point, 1}), 1).row(0)));
      }
    }
    return info;
  }

  template <class T>
  [[nodiscard]] ColumnsView<T> readings(ColumnsView<T> observations) const {
    if (bin_ == 0 || observations.empty()) return observations;
    return observations.slice(1, observations.width - 1);
  }

  // A hash of the bin's corner. With one coordinate no two bins share a name, and with more, one
  // pair in 2^32 does.
  void name_bins(ConstColumns values, Cell* names, std::size_t count) const {
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t size) {
      Word<Vector> name = 0U;
      for (std::size_t index = 0; index < values.width; ++index) {
        const auto value = reinterpret<float>(load<Vector>(values.column(index) + first, size));
        name = mix_bits(name ^ as_word(floor(value / bin_)), index);
      }
      store(name, names + first, size);
    });
  }

  float bin_;  // 0 leaves observations as they are.
  ActionGrid grid_;
};

}  // namespace

DomainEntry with_binning(DomainEntry entry, std::vector<ActionAxis> axes) {
  entry.about.options.push_back(
      real_option("observation_bin", 0.0, 0, 1e9,
                  "Above 0, planners see observations in bins this wide, as discrete ones"));
  if (!axes.empty()) {
    entry.about.options.push_back(
        integer_option("action_bins", 0, 0, 1024,
                       "Above 0, each continuous part of an action has this many choices"));
  }
  entry.make = [make = std::move(entry.make), axes = std::move(axes)](
                   Options& options, Stream layout) -> std::shared_ptr<const Model> {
    const auto bin = static_cast<float>(options.get<double>("observation_bin"));
    const auto parts = axes.empty() ? 0 : options.get<std::int64_t>("action_bins");
    if (bin == 0 && parts == 0) return make(options, layout);
    std::vector<ActionAxis> cut = parts > 0 ? axes : std::vector<ActionAxis>();
    for (ActionAxis& axis : cut) {
      if (axis.parts == 0) axis.parts = static_cast<int>(parts);
    }
    return std::make_shared<BinnedModel>(make(options, layout), bin, ActionGrid(std::move(cut)));
  };
  return entry;
}

}  // namespace fogbench
