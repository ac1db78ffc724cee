// Deep Sea Treasure (Vamplew and others, 2011): a submarine trades the worth of a treasure against
// the time to reach it. It is fully observed and deterministic, so its front is known exactly.

#include <array>

#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/objectives/weighting.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench {
namespace {

constexpr int kSide = 11;
constexpr int kSurface = kSide - 1;
constexpr int kHorizon = 100;

// By column, as in MO-Gymnasium. The last column has no treasure and no seabed. The convex worths
// are those of Yang, Sun and Narasimhan (2019).
using Worths = std::array<float, kSide>;
constexpr std::array<int, kSide> kDepths = {1, 2, 3, 4, 4, 4, 7, 7, 9, 10, kSide};
constexpr Worths kConcave = {1, 2, 3, 5, 8, 16, 24, 50, 74, 124, 0};
constexpr Worths kConvex = {0.7F, 8.2F, 11.5F, 14, 15.1F, 16.1F, 19.6F, 20.3F, 22.4F, 23.7F, 0};

class DeepSeaTreasure {
 public:
  template <class L>
  struct State {
    Point<L> visible;
  };
  template <class L>
  using Reward = std::array<Real<L>, 2>;

  // East or south, at random.
  struct Onward {
    static constexpr std::string_view kName = "onward";
  };
  using Policies = std::tuple<Onward>;

  DeepSeaTreasure(const Worths& worths, double discount)
      : richest_(std::ranges::max(worths)),
        discount_(discount),
        worths_(Table<float>::of(kSide, [&](int x) { return worths[x]; })) {}

  [[nodiscard]] Facts facts() const {
    return {.discount = discount_,
            .horizon = kHorizon,
            .action_count = kMoveCount,
            .observation_count = 1,
            .rewards = RewardRange{-1, richest_},
            .rollout = "onward",
            .action_names = {"north", "east", "south", "west"},
            .solver_options = {{"hypervolume", "reference=0/-25"}, {"ols", "reference=0/-25"}},
            .reward_parts = {{"treasure", {0, richest_}}, {"time", {-kHorizon, 0}}}};
  }

  template <class L>
  State<L> initial(Draws<L>& /*draw*/) const {
    return {{0, kSurface}};
  }

  template <class L>
  Outcome<L, Int<L>, Reward<L>> step(State<L>& state, Int<L> action, Draws<L>& /*draw*/) const {
    const Point<L> next = moved(state.visible, action);
    const Mask<L> open = is_open(next);
    Point<L>& at = state.visible;
    at = {select(open, next.x, at.x), select(open, next.y, at.y)};
    const Mask<L> found = at.y == floors_[at.x];
    return {0, {select(found, worths_[at.x], 0.0F), -1.0F}, found};
  }

  template <class L>
  static Real<L> log_likelihood(const State<L>& /*state*/, Int<L> /*action*/, Int<L> /*seen*/) {
    return 0.0F;
  }

  // A blocked move only wastes a step, so it is left out.
  template <class L>
  Bits<L> candidates(Legal, const Point<L>& at, Nothing<L>) const {
    Word<L> moves = 0U;
    for (int move = 0; move < kMoveCount; ++move)
      moves |= bit_if(is_open(moved<L>(at, move)), move);
    return Bits<L>::lowest(moves);
  }

  template <class L>
  Bits<L> candidates(Onward, const Point<L>& at, Nothing<L>) const {
    const Bits<L> legal = candidates(Legal(), at, Nothing<L>());
    const Bits<L> onward = legal & Bits<L>::lowest((1U << kEast) | (1U << kSouth));
    return select(onward.any(), onward, legal);
  }

  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    return grid_picture({kSide, kSide}, [&](const Point<>& cell) {
      if (cell == state.visible) return 'S';
      return cell.y == floors_[cell.x] ? '$' : (is_open(cell) ? '.' : '#');
    });
  }

 private:
  template <class L>
  Mask<L> is_open(const Point<L>& cell) const {
    const Mask<L> inside = max(as_word(cell.x), as_word(cell.y)) < as_word(kSide);
    return inside && cell.y >= floors_[select(inside, cell.x, 0)];
  }

  double richest_;
  double discount_;
  Table<float> worths_;
  // The y of each column's treasure.
  Table<std::int32_t> floors_ =
      Table<std::int32_t>::of(kSide, [](int x) { return kSurface - kDepths[x]; });
};

const Registered<DomainEntry> kDeepSeaTreasure(with_weights({
    .about = {.name = "deep-sea-treasure",
              .summary = "Trade the worth of a treasure against the time to reach it",
              .options = {choice_option("variant", "concave", {"concave", "convex"},
                                        "The treasures' worths, by the shape of their front"),
                          real_option("discount", 1.0, 0, 1, "For both objectives")},
              .examples = {"variant=convex,discount=0.99"}},
    .make =
        [](Options& options, Stream /*layout*/) {
          const bool concave = options.get<std::string>("variant") == "concave";
          return make_model(
              DeepSeaTreasure(concave ? kConcave : kConvex, options.get<double>("discount")));
        },
}));

}  // namespace
}  // namespace fogbench
