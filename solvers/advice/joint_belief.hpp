#pragma once

#include <span>
#include <vector>

#include "fogbench/solvers/advice/trust_belief.hpp"

namespace fogbench::advice {

// The exact form of TrustBelief. Only the states that are still possible are stored, so a step
// takes time in proportion to them and not to the table.
class JointBelief final : public TrustBelief {
 public:
  // Without `chances` it cannot hear. `ask_idle` says how the world moves during a question, as
  // AskRules::idle does. The tabulation and the chances outlive the belief.
  JointBelief(const Tabulation& tabulation, SuggesterTypes types, const LikelihoodTable* chances,
              std::optional<Cell> ask_idle = std::nullopt);

  void reset(RowView visible, Stream stream) override;
  // From this belief over a group's states, in place of the table's.
  void start_at(int group, SparseView belief);

  // If no possible state explains the step, as after trusting a wrong suggestion entirely, it
  // counts a depletion and starts again from all the states that would.
  void update(const Evidence& evidence, Stream stream) override;
  void hear(Cell suggestion, Stream stream) override;

  void sample(Columns states, std::size_t count, const Noise& noise) const override;
  [[nodiscard]] std::uint64_t depletions() const override { return depletions_; }
  [[nodiscard]] std::vector<double> type_chances() const override;
  void suppose(std::vector<double> type_chances) override { supposed_ = std::move(type_chances); }

  [[nodiscard]] int group() const { return group_; }
  // With the type summed out, indexed from the group's first state.
  [[nodiscard]] SparseView marginal() const { return {places_, marginal_}; }
  // For each state of marginal(), its probability together with each type.
  [[nodiscard]] std::span<const double> joint() const { return joint_; }

 private:
  void drift();
  void predict(std::optional<Cell> action, int group, bool ends_nothing);
  void propose(int place, const double* weights, double factor);
  bool adopt();

  const Tabulation* tabulation_;
  const Tabular* table_;
  SuggesterTypes types_;
  std::size_t width_;  // The number of types.
  const LikelihoodTable* chances_;
  std::optional<Cell> ask_idle_;
  SparseRows starts_;
  std::vector<char> is_final_;
  std::vector<double> supposed_;

  int group_ = 0;
  std::vector<int> places_;
  std::vector<double> marginal_;
  std::vector<double> joint_;
  std::uint64_t depletions_ = 0;

  // Scratch.
  std::vector<int> proposed_places_;
  std::vector<double> proposed_;
  std::vector<int> reached_;
  std::vector<char> is_reached_;  // These two are by place, and all zero between calls.
  std::vector<double> mass_;
};

}  // namespace fogbench::advice
