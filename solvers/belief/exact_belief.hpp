#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "fogbench/domains/tabular/row_lanes.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/belief/bayes_filter.hpp"
#include "fogbench/solvers/belief/belief.hpp"

namespace fogbench {

// Bayes' rule on a model's tabular form. A built-in domain's observations are weighed by its own
// likelihood, if it has one, so they may be many or continuous.
class ExactBelief final : public Belief {
 public:
  // Throws a UsageError if the model has no tabular form.
  explicit ExactBelief(const Model& model);

  void reset(RowView visible, Stream stream) override;
  void update(const Evidence& evidence, Stream stream) override;
  void sample(Columns states, std::size_t count, const Noise& noise) const override;
  [[nodiscard]] std::uint64_t depletions() const override { return depletions_; }

  // Indexed from the first state of the current group.
  [[nodiscard]] SparseView probabilities() const { return support_.row(0); }

 private:
  std::size_t weigh_by_likelihood(const Evidence& evidence);
  void note_support();

  const Model* model_;
  const Tabulation* tabulation_;
  bool uses_emissions_;
  BayesFilter filter_;
  SparseRows support_;
  std::optional<RowSampler> sampler_;
  std::vector<float> log_likelihoods_;
  std::vector<double> likelihoods_;
  std::uint64_t depletions_ = 0;
};

}  // namespace fogbench
