#include "fogbench/domains/linear_gaussian.hpp"

#include "fogbench/domains/binning.hpp"
#include "fogbench/domains/rules_model.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {

LinearGaussian LinearGaussian::from(const Options& options) {
  const auto real = [&](const char* name) { return static_cast<float>(options.get<double>(name)); };
  return {static_cast<std::size_t>(options.get<std::int64_t>("dimension")),
          real("decay"),
          real("coupling"),
          real("initial_deviation"),
          real("process_deviation"),
          real("sensor_deviation")};
}

namespace {

constexpr std::size_t kMostDimensions = 256;

// One dimension stays in registers, so it has rules of its own size.
template <std::size_t Capacity>
class Rules {
 public:
  static constexpr std::size_t kRolloutRegisters = Capacity == 1 ? 4 : 1;

  template <class L>
  using Point = std::conditional_t<Capacity == 1, std::array<Real<L>, 1>, UpTo<Real<L>, Capacity>>;

  explicit Rules(const LinearGaussian& system) : system_(system) {}

  static Facts facts() { return {.action_count = 1, .action_names = {"wait"}}; }
  [[nodiscard]] std::size_t state_width() const { return Capacity == 1 ? 1 : system_.dimension; }
  [[nodiscard]] std::size_t observation_width() const { return state_width(); }

  template <class L>
  Point<L> initial(Draws<L>& draw) const {
    Point<L> x;
    for (std::size_t i = 0; i < state_width(); ++i)
      x[i] = draw.normal() * system_.initial_deviation;
    return x;
  }

  template <class L>
  Outcome<L, Point<L>> step(Point<L>& x, Int<L> /*action*/, Draws<L>& draw) const {
    Outcome<L, Point<L>> outcome;
    outcome.reward = 0;
    outcome.terminal = false;
    const Real<L> first = x[0];
    for (std::size_t i = 0; i < state_width(); ++i) {
      const Real<L> next = i + 1 < state_width() ? x[i + 1] : first;
      x[i] = draw.normal(x[i] * system_.decay + next * system_.coupling, system_.process_deviation);
      outcome.reward -= x[i] * x[i];
    }
    for (std::size_t i = 0; i < state_width(); ++i) {
      outcome.observation[i] = draw.normal(x[i], system_.sensor_deviation);
    }
    return outcome;
  }

  template <class Value, class Action>
  auto log_likelihood(const Value& x, const Action& /*action*/, const Value& seen) const {
    typename Value::value_type squares = 0;
    for (std::size_t i = 0; i < state_width(); ++i) squares += (seen[i] - x[i]) * (seen[i] - x[i]);
    return squares * curvature_ + log_peak_;
  }

  // Cubes with a side of half the sensor's deviation.
  template <class Value>
  auto bin(const Value& x) const {
    decltype(as_word(x[0])) name = 0U;
    for (std::size_t i = 0; i < state_width(); ++i) {
      name = mix_bits(name ^ as_word(floor(x[i] * (2 / system_.sensor_deviation)) + 0.0F), i);
    }
    return name;
  }

 private:
  LinearGaussian system_;
  float curvature_ = -0.5F / (system_.sensor_deviation * system_.sensor_deviation);
  float log_peak_ =
      static_cast<float>(system_.dimension) * normal_log_density(0.0F, system_.sensor_deviation);
};

std::shared_ptr<const Model> make_linear_gaussian_model(Options& options, Stream /*layout*/) {
  const LinearGaussian system = LinearGaussian::from(options);
  if (std::abs(options.get<double>("decay")) + std::abs(options.get<double>("coupling")) >
      1 + 1e-9) {
    throw UsageError(
        "linear-gaussian: |decay| + |coupling| must be at most 1, or the state can grow without "
        "limit");
  }
  if (system.dimension == 1) return make_model(Rules<1>(system));
  return make_model(Rules<kMostDimensions>(system));
}

const Registered<DomainEntry> kLinearGaussian(with_binning({
    .about = {.name = "linear-gaussian",
              .summary = "Track a drifting point; the Kalman filter gives the exact belief",
              .options = {integer_option("dimension", 1, 1, kMostDimensions, "Coordinates"),
                          real_option("decay", 0.9, -1, 1, "What a coordinate keeps of itself"),
                          real_option("coupling", 0.0, -1, 1, "What it takes from the next one"),
                          real_option("initial_deviation", 1.0, 0, 1e6, "Of the first state"),
                          real_option("process_deviation", 1.0, 0, 1e6, "Of each step's noise"),
                          real_option("sensor_deviation", 0.5, 1e-6, 1e6,
                                      "Of each reading's noise")},
              .examples = {"dimension=3,decay=0.7,coupling=0.2"}},
    .make = make_linear_gaussian_model,
}));

}  // namespace
}  // namespace fogbench
