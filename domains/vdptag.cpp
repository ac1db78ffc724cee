// Van der Pol Tag (Sunberg and Kochenderfer, 2018): intercept a target that a nonlinear flow
// carries round four barriers. States, actions and observations are all continuous.

#include <array>
#include <numbers>

#include "fogbench/domains/binning.hpp"
#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench {
namespace {

constexpr double kDiscount = 0.95;
constexpr float kFullTurn = 2 * std::numbers::pi_v<float>;
constexpr float kStride = 0.5F;
constexpr float kTagRadius = 0.1F;
constexpr float kPrize = 100;
constexpr float kLookCost = 5;
constexpr float kDrift = 0.05F;  // The deviation of the noise in the target's motion.
constexpr int kBeams = 8;
constexpr float kSharp = 0.1F;  // The deviation of the target's beam while looking...
constexpr float kBlurred = 5;   // ...and of any other reading.
constexpr float kBackground = 1;

template <class L>
struct Vec {
  Real<L> x;
  Real<L> y;

  friend Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(const Vec& a, const Real<L>& scale) { return {a.x * scale, a.y * scale}; }
  [[nodiscard]] Real<L> squared_length() const { return x * x + y * y; }
};

template <class L>
Vec<L> flow(const Vec<L>& at) {
  return {(at.x - at.y) * 2.0F - (at.x * at.x) * (at.x * (2.0F / 3)), at.x * 0.5F};
}

// Half a unit of time, in five classical Runge-Kutta steps.
template <class L>
Vec<L> carried(Vec<L> at) {
  constexpr float kTick = 0.1F;
#pragma GCC unroll 1
  for (int tick = 0; tick < 5; ++tick) {
    const Vec<L> first = flow(at);
    const Vec<L> second = flow(at + first * (kTick / 2));
    const Vec<L> third = flow(at + second * (kTick / 2));
    const Vec<L> fourth = flow(at + third * kTick);
    at = at + (first + (second + third) * 2.0F + fourth) * (kTick / 6);
  }
  return at;
}

// The share of a move that the two barriers on the x axis leave free.
template <class L>
Real<L> free_share(const Vec<L>& from, const Vec<L>& move) {
  constexpr float kMargin = 1e-4F;  // Far more than rounding, so the agent stays on its own side.
  const Mask<L> parallel = move.y == 0.0F;
  const Real<L> share = -from.y / select(parallel, 1.0F, move.y);
  const Real<L> crossing = abs(from.x + move.x * share);
  const Mask<L> blocked =
      !parallel && share >= 0.0F && share <= 1.0F && crossing >= 0.2F && crossing <= 3.0F;
  return select(blocked, max(share - kMargin, 0.0F), 1.0F);
}

// Which eighth of a turn, counted from 0, holds this bearing. Each includes its far edge.
template <class L>
Int<L> beam_towards(const Vec<L>& offset) {
  const Mask<L> below = offset.y < 0.0F || (offset.y == 0.0F && offset.x > 0.0F);
  const Mask<L> second_quarter = select(below, -offset.x, offset.x) < 0.0F;
  const Real<L> steepness = abs(offset.y) - abs(offset.x);
  const Mask<L> second_eighth = select(second_quarter, -steepness, steepness) > 0.0F;
  return select(below, 4, 0) + select(second_quarter, 2, 0) + select(second_eighth, 1, 0);
}

class VdpTag {
 public:
  // The agent's position follows from its actions, so every particle has it. It is not declared
  // visible, as that needs equal bits, and one value and a vector round their sines differently.
  template <class L>
  struct State {
    Vec<L> agent;
    Vec<L> target;
  };

  template <class L>
  struct Action {
    Real<L> heading;
    Real<L> look;  // 0 or 1.
  };

  template <class L>
  using Readings = std::array<Real<L>, kBeams>;

  // A random walk gains nothing by looking.
  struct Unlooking {
    static constexpr std::string_view kName = "unlooking";
  };
  struct TagAtOnce {
    static constexpr std::string_view kName = "tag-at-once";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  struct NeverTag {
    static constexpr std::string_view kName = "never-tag";
    static constexpr auto kSide = BoundInfo::Side::kLower;
  };
  using Policies = std::tuple<Unlooking>;
  using Bounds = std::tuple<TagAtOnce, NeverTag>;

  explicit VdpTag(bool barriers) : barriers_(barriers) {}

  static Facts facts() {
    return {.discount = kDiscount,
            .horizon = 100,
            .rewards = RewardRange{-1 - kLookCost, kPrize},
            .rollout = "unlooking",
            .solver_options = {{"pomcpow",
                                "exploration=50,depth=6,k_observation=2,alpha_observation=0.1,"
                                "k_action=1,alpha_action=0.45,proposals=32"},
                               {"pft-dpw",
                                "exploration=40,depth=10,k_observation=1,alpha_observation=0.3,"
                                "k_action=1,alpha_action=0.45,proposals=32,particles=8"}}};
  }

  // Each character covers a quarter of a unit across, and half a unit down.
  static std::string picture(const State<Scalar>& state) {
    const auto cell_of = [](const Vec<Scalar>& at) {
      return Point<>{to_int(floor(at.x * 4 + 16.5F)), to_int(floor(at.y * 2 + 8.5F))};
    };
    return grid_picture(
        {33, 17},
        [&](const Point<>& cell) {
          return cell == cell_of(state.agent) ? 'A' : (cell == cell_of(state.target) ? 'T' : '.');
        },
        "");
  }

  template <class L>
  static State<L> initial(Draws<L>& draw) {
    return {{0.0F, 0.0F}, {draw.uniform(-4.0F, 4.0F), draw.uniform(-4.0F, 4.0F)}};
  }

  template <class L>
  Outcome<L, Readings<L>> step(State<L>& state, const Action<L>& action, Draws<L>& draw) const {
    Vec<L> move = Vec<L>{cos(action.heading), sin(action.heading)} * kStride;
    if (barriers_) {
      move = move * min(free_share<L>(state.agent, move),
                        free_share<L>({state.agent.y, state.agent.x}, {move.y, move.x}));
    }
    state.agent = state.agent + move;
    state.target = carried(state.target) + Vec<L>{draw.normal(), draw.normal()} * kDrift;

    Readings<L> readings;
    for_each_beam(state, action, [&](int beam, const Real<L>& mean, const Mask<L>& sharp) {
      readings[beam] = draw.normal(mean, select(sharp, kSharp, kBlurred));
    });
    const Mask<L> tagged = (state.target - state.agent).squared_length() < kTagRadius * kTagRadius;
    return {readings, select(tagged, kPrize, -1.0F) - select(looks(action), kLookCost, 0.0F),
            tagged};
  }

  template <class L>
  static Real<L> log_likelihood(const State<L>& state, const Action<L>& action,
                                const Readings<L>& readings) {
    Real<L> squares = 0.0F;
    for_each_beam(state, action, [&](int beam, const Real<L>& mean, const Mask<L>& sharp) {
      const Real<L> error = (readings[beam] - mean) * select(sharp, 1 / kSharp, 1 / kBlurred);
      squares += error * error;
    });
    const float blurred_peak = normal_log_density(0.0F, kBlurred);
    const Real<L> own_peak = select(looks(action), normal_log_density(0.0F, kSharp), blurred_peak);
    return own_peak + (kBeams - 1) * blurred_peak - squares * 0.5F;
  }

  template <class L>
  static Action<L> act(Legal, Nothing<L>, Nothing<L>, Draws<L>& draw) {
    return {draw.uniform() * kFullTurn, to_real(draw.choice(2))};
  }

  template <class L>
  static Action<L> act(Unlooking, Nothing<L>, Nothing<L>, Draws<L>& draw) {
    return {draw.uniform() * kFullTurn, 0.0F};
  }

  template <class L>
  static Real<L> value(TagAtOnce, const State<L>& /*state*/) {
    return kPrize;
  }

  template <class L>
  static Real<L> value(NeverTag, const State<L>& /*state*/) {
    return static_cast<float>(-1 / (1 - kDiscount));
  }

  // The target's square, a quarter of a unit across.
  template <class L>
  static Int<L> bin(const State<L>& state) {
    return to_int(floor(state.target.x * 4.0F) * 64.0F + floor(state.target.y * 4.0F));
  }

 private:
  template <class L>
  static Mask<L> looks(const Action<L>& action) {
    return action.look > 0.5F;
  }

  // Calls visit(beam, the mean of its reading, whether that reading is sharp).
  template <class L, class Visit>
  static void for_each_beam(const State<L>& state, const Action<L>& action, Visit visit) {
    const Vec<L> offset = state.target - state.agent;
    const Real<L> distance = sqrt(offset.squared_length());
    const Int<L> own = beam_towards(offset);
#pragma GCC unroll 8
    for (int beam = 0; beam < kBeams; ++beam) {
      visit(beam, select(own == beam, distance, kBackground), own == beam && looks(action));
    }
  }

  bool barriers_;
};

// The middles of the second axis are 0 and 1.
const std::vector<ActionAxis> kActionAxes = {{0, kFullTurn}, {-0.5F, 1.5F, 2}};

const Registered<DomainEntry> kVdpTag(with_binning(
    {
        .about = {.name = "vdptag",
                  .summary = "Intercept a target that drifts on a Van der Pol flow",
                  .options = {choice_option("variant", "barriers", {"barriers", "open"},
                                            "The published figures have the four barriers")},
                  .examples = {"variant=open"}},
        .make =
            [](Options& options, Stream /*layout*/) {
              return make_model(VdpTag(options.get<std::string>("variant") == "barriers"));
            },
    },
    kActionAxes));

}  // namespace
}  // namespace fogbench
