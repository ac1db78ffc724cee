#include "fogbench/solvers/belief/exact_belief.hpp"

#include <algorithm>
#include <cmath>

namespace fogbench {

ExactBelief::ExactBelief(const Model& model)
    : model_(&model),
      tabulation_(&model.tabulation()),
      uses_emissions_(tabulation_->emissions_given() || !model.info().has_likelihood),
      filter_(uses_emissions_ ? tabulation_->table() : tabulation_->dynamics(), 1) {}

void ExactBelief::reset(RowView visible, Stream /*stream*/) {
  const int group = tabulation_->group_of(visible);
  filter_.reset({&group, 1});
  depletions_ = 0;
  note_support();
}

void ExactBelief::update(const Evidence& evidence, Stream /*stream*/) {
  const int group = tabulation_->group_of(evidence.visible);
  const auto action = static_cast<int>(evidence.action.front());
  filter_.predict({&action, 1}, {&group, 1});
  if (uses_emissions_) {
    const auto observation = static_cast<int>(evidence.observation.front());
    depletions_ += filter_.correct({&action, 1}, {&observation, 1});
  } else {
    depletions_ += weigh_by_likelihood(evidence);
  }
  note_support();
}

std::size_t ExactBelief::weigh_by_likelihood(const Evidence& evidence) {
  const auto [first, count] = filter_.range();
  log_likelihoods_.resize(count);
  model_->log_likelihood(tabulation_->rows().columns().from(first), repeated(evidence.action),
                         repeated(evidence.observation), log_likelihoods_.data(), count);
  // Scaled by the likeliest of the possible states, so that a sharp density cannot round them all
  // away.
  const std::span<const double> prior = filter_.probabilities();
  double peak = -kInfinity;
  for (int place = 0; place < count; ++place) {
    if (prior[place] > 0) peak = std::max<double>(peak, log_likelihoods_[place]);
  }
  likelihoods_.assign(count, 0);
  for (int place = 0; place < count && std::isfinite(peak); ++place) {
    if (prior[place] > 0) likelihoods_[place] = std::exp(log_likelihoods_[place] - peak);
  }
  return filter_.correct(likelihoods_);
}

void ExactBelief::note_support() {
  support_.clear();
  support_.add_dense_row(filter_.probabilities());
  sampler_.emplace(support_, [first = filter_.range().first](int place) { return first + place; });
}

void ExactBelief::sample(Columns states, std::size_t count, const Noise& noise) const {
  const ConstColumns rows = tabulation_->rows().columns();
  for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
    Draws<Vector> draws(noise, first, lanes);
    const Int<Vector> indices = sampler_->draw<Vector>(0, draws);
    for (std::size_t cell = 0; cell < states.width; ++cell) {
      store(gather(rows.column(cell), indices), states.column(cell) + first, lanes);
    }
  });
}

namespace {

const Registered<BeliefEntry> kExact({
    .about = {.name = "exact", .summary = "Bayes' rule on the domain's tabular form"},
    .make = [](const Model& model, Options& /*options*/,
               int /*threads*/) { return std::make_unique<ExactBelief>(model); },
});

}  // namespace
}  // namespace fogbench
