#include "fogbench/solvers/learnt/course.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "fogbench/kernels/error.hpp"

namespace fogbench::learnt {

void require_kept(const WeightsFile& file, Options& options, std::string_view name,
                  const OptionValue& kept) {
  options.prefer(name, kept);
  if (!std::ranges::contains(options.values(), std::pair(std::string(name), kept))) {
    file.refuse(fmt::format("was trained with {}={}, which cannot change", name, to_string(kept)));
  }
}

Course::Course(const LearnSetup& setup, const Options& options, Curves& curves)
    : LearnMeter(setup, "5min"),
      setup_(&setup),
      curves_(&curves),
      checkpoint_seconds_(options.get<double>("checkpoint")) {}

OptionSpec Course::checkpoint_option() {
  return real_option("checkpoint", 30.0, 0, 1e6, "Seconds between saves of the file");
}

void Course::record(std::uint64_t episodes, double mean_return) {
  const std::clock_t since = std::exchange(cpu_mark_, std::clock());
  const Curves::Point last = curves_->last();
  const int descents = std::max(std::exchange(descents_, 0), 1);
  curves_->add({last.cpu_seconds + (static_cast<float>(cpu_mark_ - since) / CLOCKS_PER_SEC),
                last.episodes + static_cast<float>(episodes), static_cast<float>(mean_return),
                static_cast<float>(losses_.value / descents),
                static_cast<float>(losses_.policy / descents)});
  losses_ = {};
  set_status(fmt::format("{} iterations, return {:.3g} in training", curves_->size(), mean_return));
}

void Course::descend(Network& network, Team& team, std::size_t shards,
                     const std::function<Gradient(std::size_t)>& gradient, double rate,
                     double longest) {
  std::vector<Gradient> parts(shards);
  team.run(shards, [&](std::size_t shard, int /*member*/) { parts[shard] = gradient(shard); });
  const auto count = static_cast<double>(shards);
  std::vector<float>& sum = parts.front().slopes;
  for (const Gradient& part : parts) {
    if (&part.slopes != &sum) std::ranges::transform(sum, part.slopes, sum.begin(), std::plus());
    losses_.value += part.parts.value / count;
    losses_.policy += part.parts.policy / count;
  }
  ++descents_;
  const double length = std::sqrt(std::transform_reduce(sum.begin(), sum.end(), sum.begin(), 0.0));
  if (!std::isfinite(length)) throw std::runtime_error("training has diverged; try a lower `rate`");
  const auto scale = static_cast<float>(1 / std::max(count, length / longest));
  for (float& slope : sum) slope *= scale;
  network.descend(sum, rate);
}

Learnt Course::run(const std::function<void()>& iterate,
                   const std::function<std::string()>& bytes) {
  auto saved = Clock::now();
  const std::size_t before = curves_->size();
  while (!over()) {
    iterate();
    if (setup_->checkpoint && curves_->size() > before &&
        seconds_since(saved) >= checkpoint_seconds_) {
      setup_->checkpoint(bytes());
      saved = Clock::now();
    }
  }
  if (curves_->size() == before) {
    throw UsageError(
        "training stopped before its first iteration, so nothing was saved; give it a larger "
        "--budget");
  }
  return {.saved = bytes(), .stop_reason = stop_reason(), .figures = curves_->figures()};
}

}  // namespace fogbench::learnt
