#include "fogbench/domains/objectives/weighting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <numeric>

#include "fogbench/domains/wrapper.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/lanes.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

class WeightedModel final : public ModelWrapper {
 public:
  WeightedModel(const std::shared_ptr<const Model>& unweighted, std::span<const double> weights)
      : ModelWrapper(unweighted, describe(unweighted->info(), weights)),
        weights_(weights.begin(), weights.end()) {}

  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    StepBatch own = batch;
    own.rewards = scratch(count);
    inner().step(own, count, noise);
    weigh(own.rewards, batch.rewards.data, count);
  }

  std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                        const Noise& noise) const override {
    RolloutBatch own = batch;
    own.returns = scratch(count);
    const std::uint64_t steps = inner().rollout(policy, own, count, noise);
    weigh(own.returns, batch.returns.data, count);
    return steps;
  }

  [[nodiscard]] const Model* unweighted() const override { return &inner(); }

 private:
  static ModelInfo describe(ModelInfo info, std::span<const double> weights) {
    info.objectives = 1;
    for (std::size_t part = 0; part < weights.size(); ++part) {
      info.reward_parts[part].weight = weights[part];
    }
    // A bound of the domain's own cannot hold at every weight.
    info.bounds.clear();
    return info;
  }

  // Valid until this thread's next use of a weighted model.
  [[nodiscard]] RealColumns scratch(std::size_t count) const {
    thread_local std::vector<float> parts;
    parts.resize(std::max(parts.size(), count * weights_.size()));
    return {parts.data(), count, weights_.size()};
  }

  void weigh(const RealColumns& parts, float* sums, std::size_t count) const {
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t size) {
      Real<Vector> sum = 0.0F;
      for (std::size_t part = 0; part < parts.width; ++part) {
        sum += load<Vector>(parts.column(part) + first, size) * weights_[part];
      }
      store(sum, sums + first, size);
    });
  }

  std::vector<float> weights_;
};

void require_described(const ModelInfo& info) {
  if (info.reward_parts.size() != info.objectives || info.objectives < 2 ||
      info.objectives > kMostObjectives) {
    throw UsageError(fmt::format(
        "weights need 2 to {} objectives, each in Facts::reward_parts; this domain's reward has "
        "{}, and it describes {}",
        kMostObjectives, info.objectives, info.reward_parts.size()));
  }
}

std::string usual_weights(const std::vector<Objective>& objectives) {
  std::vector<double> weights(objectives.size());
  std::ranges::transform(objectives, weights.begin(), &Objective::weight);
  if (std::ranges::max(weights) == 0) {
    std::ranges::fill(weights, 1 / static_cast<double>(weights.size()));
  }
  return fmt::format("{:.4g}", fmt::join(weights, "/"));
}

// A sum far from 1 is refused rather than scaled: `1/2` may have been meant as a half.
std::vector<double> read_weights(const std::string& text,
                                 const std::vector<Objective>& objectives) {
  constexpr double kRounding = 0.011;
  std::vector<double> weights = read_by_objective("weights", text, objectives);
  const double sum = std::reduce(weights.begin(), weights.end());
  if (std::ranges::min(weights) < 0 || std::abs(sum - 1) > kRounding) {
    throw UsageError(fmt::format("weights must be 0 or more and sum to 1, such as {}; got '{}'",
                                 usual_weights(objectives), text));
  }
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace

std::vector<double> read_by_objective(std::string_view option, std::string_view text,
                                      const std::vector<Objective>& objectives) {
  std::vector<std::string> words;
  boost::split(words, text, boost::is_any_of("/:; "), boost::token_compress_on);
  std::vector<double> numbers;
  for (const std::string& word : words) {
    if (const auto number = parse_number(word)) numbers.push_back(*number);
  }
  if (numbers.size() != words.size() || numbers.size() != objectives.size()) {
    std::vector<std::string> names(objectives.size());
    std::ranges::transform(objectives, names.begin(), &Objective::name);
    throw UsageError(fmt::format("{} must be {} numbers, written {}; got '{}'", option,
                                 names.size(), fmt::join(names, "/"), text));
  }
  return numbers;
}

std::shared_ptr<const Model> weighted(const std::shared_ptr<const Model>& unweighted,
                                      std::span<const double> weights) {
  return std::make_shared<WeightedModel>(unweighted, weights);
}

std::vector<double> weights_of(const Model& model) {
  std::vector<double> weights(model.info().reward_parts.size());
  std::ranges::transform(model.info().reward_parts, weights.begin(), &Objective::weight);
  return weights;
}

DomainEntry with_weights(DomainEntry entry) {
  entry.about.options.push_back(text_option(
      "weights", Auto(), "A share for each objective, such as 0.3/0.7; auto is the domain's"));
  entry.make = [make = std::move(entry.make)](Options& options, Stream layout) {
    const std::shared_ptr<const Model> unweighted = make(options, layout);
    require_described(unweighted->info());
    const std::vector<Objective>& objectives = unweighted->info().reward_parts;
    return weighted(unweighted, read_weights(options.resolve("weights", usual_weights(objectives)),
                                             objectives));
  };
  return entry;
}

}  // namespace fogbench
