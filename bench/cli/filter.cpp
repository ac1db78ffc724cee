// fogbench filter: belief updates along simulated episodes, and what they cost.

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/study/filter_run.hpp"
#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/progress.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/belief/kalman.hpp"

namespace fogbench {
namespace {

constexpr std::int64_t kMaxFilters = 1'000'000;
constexpr std::int64_t kMaxSteps = 100'000'000;

// How far the first filter's mean is from the exact one, over the steps so far.
class KalmanError {
 public:
  explicit KalmanError(const LinearGaussian& system) : truth_(system) {}

  void note(const FilterRun& run) {
    truth_.update(run.worlds().front().evidence().observation);
    const ConstColumns states = run.filters().front().states();
    std::vector<double> errors(truth_.mean().begin(), truth_.mean().end());
    run.filters().front().for_each_weight([&](std::size_t particle, double weight) {
      for (std::size_t i = 0; i < errors.size(); ++i) {
        errors[i] -= weight * std::bit_cast<float>(states.at(i, particle));
      }
    });
    for (const double error : errors) squares_ += error * error;
    terms_ += static_cast<double>(errors.size());
  }

  [[nodiscard]] double root_mean_square() const { return std::sqrt(squares_ / terms_); }

 private:
  KalmanFilter truth_;
  double squares_ = 0;
  double terms_ = 0;
};

class FilterCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(domain_);
    flags.integer("--particles", particles_, 1, kMaxParticles, "In each filter");
    flags.integer("--filters", filters_, 1, kMaxFilters, "Each follows an episode of its own");
    flags.integer("--steps", steps_, 1, kMaxSteps, "Updates of each filter");
    flags.text("--belief", "BELIEF", belief_, "Such as particles:resampler=stratified");
    flags.toggle("--kalman", kalman_,
                 "On linear-gaussian, give the error against the exact belief");
    flags.threads(threads_);
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    Domain domain(domain_);
    Configured<BeliefEntry> belief = configure_belief();
    const std::shared_ptr<const Model> model = domain.model(seed_);
    const FilterSettings settings = FilterSettings::from(belief.options, *model);
    std::optional<KalmanError> error;
    if (kalman_) {
      if (domain.about().name != "linear-gaussian") {
        throw UsageError("--kalman goes with the linear-gaussian domain only");
      }
      error.emplace(LinearGaussian::from(domain.options()));
    }

    FilterRun run(*model, settings, filters_, threads_, seed_);
    std::optional<Progress> progress(std::in_place);
    double seconds = 0;
    for (std::int64_t step = 0; step < steps_; ++step) {
      progress->show(static_cast<double>(step) / static_cast<double>(steps_), "filtering");
      seconds += run.step();
      if (error) error->note(run);
    }
    progress.reset();

    const auto updates = static_cast<double>(run.particle_updates());
    Json result = {{"ns_per_particle", 1e9 * seconds / updates},
                   {"checksum", fmt::format("{:016x}", run.checksum())},
                   {"seconds", seconds},
                   {"particles", settings.count},
                   {"mean_particles", updates / static_cast<double>(steps_ * filters_)},
                   {"filters", filters_},
                   {"steps", steps_},
                   {"bytes_per_particle", static_cast<double>(settings.bytes(*model)) /
                                              static_cast<double>(settings.count)},
                   {"depletions", run.depletions()},
                   {"threads", threads_},
                   {"oversubscribed", threads_ > Machine::here().usable_cpus()}};
    if (error) result["kalman_error"] = error->root_mean_square();
    output.print(result);
  }

 private:
  [[nodiscard]] Configured<BeliefEntry> configure_belief() const {
    const Spec spec(belief_);
    if (spec.name != "particles") {
      throw UsageError(fmt::format("filter runs the belief 'particles', not '{}'", spec.name));
    }
    // A second `count` in the belief's own options is refused as set twice.
    const std::string count = particles_ > 0 ? fmt::format("count={},", particles_) : "";
    return Registry<BeliefEntry>::configure(fmt::format("particles:{}{}", count, spec.options));
  }

  std::string domain_;
  std::string belief_ = "particles";
  std::int64_t particles_ = 0;
  std::int64_t filters_ = 1;
  std::int64_t steps_ = 100;
  bool kalman_ = false;
  int threads_ = 1;
  std::uint64_t seed_ = 0;
};

const Registered<CommandEntry> kFilter(
    command<FilterCommand>("filter", "Belief updates along simulated episodes, and their cost"));

}  // namespace
}  // namespace fogbench
