#pragma once

#include <deque>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/scenario/explorer.hpp"

namespace fogbench::scenario {

// An anytime search that closes in on the root's value from both sides, and plays the action of
// greatest lower bound. The caller expands the root; then every thread runs trials on one tree.
class Search final : public Solver {
 public:
  Search(const Model& model, const Settings& settings, const MakeExpander& make_expander);

  void prepare(const Budget& budget) override;
  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override;
  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return budget.counted() && settings_.threads == 1;
  }

  // On the value of the latest decision's belief, as sampled.
  [[nodiscard]] Interval root_bounds() const { return root_.bounds(); }

 private:
  [[nodiscard]] std::int64_t most_actions_at(const Situation& situation) const;
  [[nodiscard]] double most_steps_each(std::int64_t actions, const Outlook& outlook) const;
  [[nodiscard]] std::size_t affordable_particles(const Budget& budget,
                                                 const Outlook& outlook) const;
  void calibrate(const Situation& situation, const Budget& budget, Outlook outlook);
  Effort plant(const Situation& situation, const Outlook& outlook);
  void conclude(Decision& decision);

  const Model* model_;
  Settings settings_;
  Team team_;
  Arena arena_;
  std::deque<Explorer> explorers_;
  std::vector<std::optional<StopReason>> stops_;  // By worker.
  std::optional<Cell> default_action_;
  // To expand the root, for each particle: the latest time, and the lesser of the latest two,
  // which one descheduling does not spoil.
  double latest_seconds_ = 0;
  double seconds_each_ = 0;
  std::int64_t root_actions_ = 0;
  std::size_t root_particles_ = 0;
  Budget prepared_for_;
  std::size_t largest_tree_ = 0;
  alignas(64) Child root_{{{0, 0}, 0}, 0, 1, 0};
};

}  // namespace fogbench::scenario
