// LightDark (after Platt and others, 2010): stop at the origin of a line on which position can be
// read well only near a light, some way off. The three variants differ in constants alone.

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "fogbench/domains/binning.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench {
namespace {

struct Variant {
  std::vector<float> moves;  // By action, in ascending order. The move 0 stops.
  bool whole_numbers = false;
  float wall = kInfinity;  // Positions are clamped to within this of the origin.
  float light = 10;
  float blur = 1;  // What a reading's deviation gains with each unit from the light.
  float least_deviation = 0.0001F;
  float prize = 100;
  float move_cost = 0;
  double discount = 0.9;
  int horizon = 100;
  float sure_variance = 0.5F;  // Below this, Localise leaves the light for the goal.
};

Variant variant_named(const std::string& name) {
  if (name == "ld-5") {
    return {.moves = {-1, 0, 1},
            .light = 5,
            .blur = 1 / std::numbers::sqrt2_v<float>,
            .least_deviation = 0.01F,
            .prize = 10,
            .horizon = 50};
  }
  if (name == "ld-10") return {.moves = {-1, 0, 1}, .wall = 100};
  return {.moves = {-10, -1, 0, 1, 10},
          .whole_numbers = true,
          .wall = 60,
          .move_cost = 1,
          .discount = 0.95,
          .sure_variance = 0.15F};
}

// Beyond this distance the prize is discounted to almost nothing.
constexpr int kFarthest = 128;

// The fewest moves to the goal from each whole distance. Running into a wall can be a short cut.
std::vector<int> fewest_moves(const Variant& variant) {
  const auto last = static_cast<int>(std::min<float>(variant.wall, kFarthest));
  std::vector<int> fewest(last + 1, kFarthest);
  fewest[0] = 0;
  for (int round = 0; round < last; ++round) {
    for (int from = 1; from <= last; ++from) {
      for (const float move : variant.moves) {
        const int to = std::min(std::abs(from + static_cast<int>(move)), last);
        fewest[from] = std::min(fewest[from], fewest[to] + 1);
      }
    }
  }
  return fewest;
}

Table<float> known_position_values(const Variant& variant) {
  const std::vector<int> fewest = fewest_moves(variant);
  return Table<float>::of(static_cast<int>(fewest.size()), [&](int distance) {
    const double delay = std::pow(variant.discount, fewest[distance]);
    return (variant.prize * delay) - (variant.move_cost * (1 - delay) / (1 - variant.discount));
  });
}

class LightDark {
 public:
  template <class L>
  struct State {
    Real<L> position;
  };

  // The best linear estimate of the position, as changes to the initial mean and variance.
  template <class L>
  struct History {
    Real<L> shift;
    Real<L> explained;
  };

  // Stays by the light until that estimate is sharp, then walks to the goal and stops.
  struct Localise {
    static constexpr std::string_view kName = "localise";
  };
  struct Mdp {
    static constexpr std::string_view kName = "mdp";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  struct NeverStop {
    static constexpr std::string_view kName = "never-stop";
    static constexpr auto kSide = BoundInfo::Side::kLower;
  };
  using Policies = std::tuple<Localise>;
  using Bounds = std::tuple<Mdp, NeverStop>;

  explicit LightDark(Variant variant)
      : variant_(std::move(variant)),
        stop_(static_cast<int>(variant_.moves.size() / 2)),
        moves_(variant_.moves),
        mdp_values_(known_position_values(variant_)) {}

  [[nodiscard]] Facts facts() const {
    Facts facts{
        .discount = variant_.discount,
        .horizon = variant_.horizon,
        .action_count = std::ssize(variant_.moves),
        .rewards = RewardRange{-variant_.prize, variant_.prize},
        .exploration = variant_.prize,
        .rollout = "localise",
        // Without a charge, DESPOT stops wherever a lone scenario happens to be at the goal.
        .scenario = {.lambda = variant_.prize / 2000.0}};
    for (const float move : variant_.moves) {
      const std::string length = std::to_string(static_cast<int>(std::abs(move)));
      facts.action_names.push_back(move == 0 ? "stop" : (move < 0 ? "down-" : "up-") + length);
    }
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    if (variant_.whole_numbers) return {to_real(draw.choice((2 * kStartReach) + 1) - kStartReach)};
    return {draw.normal(kStartMean, kStartDeviation)};
  }

  template <class L>
  Outcome<L, Real<L>> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Mask<L> stops = action == stop_;
    const Real<L> payoff = select(abs(state.position) < 1.0F, variant_.prize, -variant_.prize);
    state.position = min(max(state.position + moves_[action], -variant_.wall), variant_.wall);
    return {draw.normal(state.position, deviation(state)),
            select(stops, payoff, 0 - variant_.move_cost), stops};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Real<L> reading) const {
    return normal_log_density<Real<L>>(reading - state.position, deviation(state));
  }

  // A Kalman update, with the variance that a reading has on average over the current estimate.
  template <class L>
  void remember(History<L>& history, Nothing<L>, Int<L> action, Real<L> reading) const {
    history.shift = history.shift + moves_[action];
    const Real<L> offset = mean(history) - variant_.light;
    const Real<L> doubt = variance(history);
    const Real<L> noise =
        (offset * offset + doubt) * (variant_.blur * variant_.blur) + variant_.least_deviation;
    const Real<L> gain = doubt / (doubt + noise);
    history.shift = history.shift + gain * (reading - mean(history));
    history.explained = history.explained + gain * doubt;
  }

  template <class L>
  Bits<L> candidates(Localise, Nothing<L>, const History<L>& history) const {
    const Mask<L> sure = variance(history) < variant_.sure_variance;
    const Real<L> gap = select(sure, 0.0F, variant_.light) - mean(history);
    const Int<L> stride = select(abs(gap) > (variant_.moves.back() + 1) / 2, stop_, 1);
    const Int<L> towards = select(gap > 0.0F, stride, 0 - stride) + stop_;
    return Bits<L>::only(select(sure && abs(gap) < 0.5F, stop_, towards));
  }

  template <class L>
  Real<L> value(Mdp, const State<L>& state) const {
    return mdp_values_[to_int(min(abs(state.position), static_cast<float>(kFarthest)))];
  }

  template <class L>
  Real<L> value(NeverStop, const State<L>& /*state*/) const {
    return static_cast<float>(0 - (variant_.move_cost / (1 - variant_.discount)));
  }

  template <class L>
  Int<L> bin(const State<L>& state) const {
    return to_int(floor(state.position));
  }

  // The goal G, the light * and the agent A, on the line from -30 to 30.
  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    std::string line((2 * kStartReach) + 1, '.');
    line[kStartReach] = 'G';
    line[kStartReach + to_int(variant_.light)] = '*';
    line[kStartReach + std::clamp<long>(std::lround(state.position), -kStartReach, kStartReach)] =
        'A';
    return fmt::format("{} {:.2f}\n", line, state.position);
  }

 private:
  static constexpr float kStartMean = 2;
  static constexpr float kStartDeviation = 3;
  static constexpr int kStartReach = 30;  // With whole numbers, the start is uniform within this.

  template <class L>
  Real<L> deviation(const State<L>& state) const {
    return abs(state.position - variant_.light) * variant_.blur + variant_.least_deviation;
  }

  template <class L>
  Real<L> mean(const History<L>& history) const {
    return history.shift + (variant_.whole_numbers ? 0 : kStartMean);
  }

  template <class L>
  Real<L> variance(const History<L>& history) const {
    const float start = variant_.whole_numbers ? kStartReach * (kStartReach + 1) / 3.0F
                                               : kStartDeviation * kStartDeviation;
    return start - history.explained;
  }

  Variant variant_;
  int stop_;  // The middle action.
  Table<float> moves_;
  Table<float> mdp_values_;
};

const Registered<DomainEntry> kLightDark(with_binning({
    .about = {.name = "lightdark",
              .summary = "Find your place by a light, then stop at the goal in the dark",
              .options = {choice_option("variant", "ld-5", {"ld-5", "ld-10", "ld-int"},
                                        "The light at 5 or at 10, or whole-number positions")},
              .examples = {"variant=ld-10", "variant=ld-int"}},
    .make =
        [](Options& options, Stream /*layout*/) {
          return make_model(LightDark(variant_named(options.get<std::string>("variant"))));
        },
}));

}  // namespace
}  // namespace fogbench
