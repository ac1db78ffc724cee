// LaserTag (Somani, Ye, Hsu and Lee, 2013): Tag among obstacles, for a robot that knows neither
// cell and has eight noisy range finders.

#include <algorithm>

#include "fogbench/domains/chase.hpp"
#include "fogbench/domains/lasertag/beam.hpp"
#include "fogbench/domains/layout.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::chase {
namespace {

constexpr int kColumns = 11;
constexpr int kRows = 7;
constexpr int kMostObstacles = 40;
constexpr int kBeams = 8;
// An observation is a hexadecimal digit for each beam, from the highest: N, E, S, W, NE, SE, SW,
// NW. No beam reads 7 northward, which leaves this value for sharing a cell.
constexpr std::int32_t kTogether = 0x7000'0000;

constexpr int shift_of(int beam) { return 4 * (kBeams - 1 - beam); }

template <class T>
T digit(const T& digits, int beam) {
  return (digits >> shift_of(beam)) & 15;
}

// A cell is x + 16y.
constexpr int kRowStep = 16;
template <class L>
Point<L> point_of(const Int<L>& cell) {
  return {cell & (kRowStep - 1), cell >> 4};
}

class LaserTag {
 public:
  template <class L>
  struct State {
    Int<L> robot;
    Int<L> opponent;
  };

  template <class L>
  struct History {
    Word<L> favoured;  // The actions of Preferred.
  };

  using Policies = std::tuple<Preferred>;
  using Bounds = std::tuple<Distance>;

  LaserTag(ChosenLayout obstacles, bool starts_anywhere) : obstacles_(std::move(obstacles)) {
    std::vector<std::int32_t> starts;
    for (int cell = 0; cell < kRows * kRowStep; ++cell) {
      const Point<> point = point_of<Scalar>(cell);
      if (starts_anywhere ? point.x < kColumns : is_free(point)) starts.push_back(cell);
    }
    start_count_ = static_cast<int>(starts.size());
    starts_ = Table<std::int32_t>(starts);
  }

  [[nodiscard]] Facts facts() const {
    Facts facts = chase_facts();
    facts.observation_count = kTogether + 1;
    facts.rollout = "preferred";
    facts.scenario.upper = "mdp";  // FIB would need a table of every reading.
    // Readings seldom repeat, so trees stay shallow, and most of a value comes from its leaf.
    facts.solver_options = {
        {"despot", "lower=preferred,rollout_depth=15,scenarios=500,lambda=0.002"},
        {"pomcp", "leaf=mdp,patience=0,expand_after=32"},
        {"pomcpow", "leaf=mdp,patience=0,exploration=26,k_observation=4,alpha_observation=0.0286"},
        {"pft-dpw", "leaf=mdp,patience=0,exploration=26,k_observation=4,alpha_observation=0.0286"}};
    facts.varies_by_episode = obstacles_.varies_by_episode;
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    return {starts_[draw.choice(start_count_)], starts_[draw.choice(start_count_)]};
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Mask<L> caught = action == kTag && state.robot == state.opponent;
    state.opponent = after<L>(state.opponent, flight(point_of<L>(state.robot),
                                                     point_of<L>(state.opponent), caught, draw));
    state.robot = after<L>(state.robot, action);

    const Int<L> steps = beam_steps(state);
    Int<L> readings = 0;
#pragma GCC unroll 8
    for (int beam = 0; beam < kBeams; ++beam) {
      readings |= beams_[beam].read(digit(steps, beam), draw) << shift_of(beam);
    }
    return {select(state.robot == state.opponent, kTogether, readings), reward<L>(action, caught),
            caught};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Int<L> seen) const {
    const Int<L> steps = beam_steps(state);
    Real<L> sum = 0;
#pragma GCC unroll 8
    for (int beam = 0; beam < kBeams; ++beam) {
      sum += beams_[beam].template log_chance<L>(digit(steps, beam), digit(seen, beam));
    }
    return select(state.robot == state.opponent, select(seen == kTogether, 0.0F, -kInfinity), sum);
  }

  // Tag when together. Otherwise take a move that a reading above 0 has shown to be open, and turn
  // back only if no other is left to try.
  template <class L>
  void remember(History<L>& history, Nothing<L>, Int<L> action, Int<L> seen) const {
    Word<L> open = 0U;
    for (int move = 0; move < kMoveCount; ++move) open |= bit_if(digit(seen, move) != 0, move);
    const Word<L> onward = ~(Word<L>(1U) << as_word(reverse_move(action))) & kEveryMove;
    history.favoured =
        select(seen == kTogether, 1U << kTag, select((open & onward) != 0U, open & onward, onward));
  }

  template <class L>
  Bits<L> candidates(Preferred, Nothing<L>, const History<L>& history) const {
    return Bits<L>::lowest(select(history.favoured == 0U, kEveryMove, history.favoured));
  }

  template <class L>
  Real<L> value(Distance, const State<L>& state) const {
    return chase_values_.between(point_of<L>(state.robot), point_of<L>(state.opponent));
  }

  // The robot's own cell is soon known, so the opponent's says how spread a belief is.
  template <class L>
  Int<L> bin(const State<L>& state) const {
    return state.opponent;
  }

  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    return grid_picture({kColumns, kRows}, [&](const Point<>& cell) {
      return chase_mark(cell, point_of<Scalar>(state.robot), point_of<Scalar>(state.opponent),
                        is_free(cell) ? '.' : '#');
    });
  }

 private:
  [[nodiscard]] bool is_free(const Point<>& point) const {
    return point.x >= 0 && point.x < kColumns && point.y >= 0 && point.y < kRows &&
           !std::ranges::contains(obstacles_.cells, point);
  }

  template <class L>
  Int<L> after(const Int<L>& cell, const Int<L>& action) const {
    const Int<L> target = cell + offsets_[action];
    // West of x = 0 lies x = 15 of the row below, which is never free.
    const Point<L> point = point_of<L>(target);
    return select(((free_in_row_[point.y + 1] >> point.x) & 1) != 0, target, cell);
  }

  // For each beam a digit: its steps to the first wall, obstacle or opponent.
  template <class L>
  Int<L> beam_steps(const State<L>& state) const {
    const Point<L> robot = point_of<L>(state.robot);
    const Point<L> opponent = point_of<L>(state.opponent);
    const Int<L> dx = opponent.x - robot.x;
    const Int<L> dy = opponent.y - robot.y;
    const Mask<L> in_line = dx == 0 || dy == 0 || abs(dx) == abs(dy);
    const Int<L> shift = shift_by_signs_[(min(max(dy, -1), 1) * 3) + min(max(dx, -1), 1) + 4];
    const Int<L> clear = clear_steps_[state.robot];
    const Int<L> cut = max(((clear >> shift) & 15) - max(abs(dx), abs(dy)), 0);
    return select(in_line, clear - (cut << shift), clear);
  }

  [[nodiscard]] std::int32_t steps_without_opponent(const Point<>& from) const {
    std::int32_t digits = 0;
    for (int beam = 0; beam < kBeams; ++beam) {
      const auto [dx, dy] = beams_[beam].heading();
      int steps = 1;
      while (is_free({from.x + (steps * dx), from.y + (steps * dy)})) ++steps;
      digits |= steps << shift_of(beam);
    }
    return digits;
  }

  ChosenLayout obstacles_;
  int start_count_ = 0;
  Table<std::int32_t> starts_;
  std::array<Beam, kBeams> beams_ = {
      Beam({0, 1}, kRows), Beam({1, 0}, kColumns), Beam({0, -1}, kRows),  Beam({-1, 0}, kColumns),
      Beam({1, 1}, kRows), Beam({1, -1}, kRows),   Beam({-1, -1}, kRows), Beam({-1, 1}, kRows)};
  Table<std::int32_t> offsets_ = Table<std::int32_t>::of(kTag + 1, [](int action) {
    const Point<> step = moved(Point<>{0, 0}, action);
    return step.x + (kRowStep * step.y);
  });
  // A bit for each x, with an empty row below the grid and one above.
  Table<std::int32_t> free_in_row_ = Table<std::int32_t>::of(kRows + 2, [&](int row) {
    int bits = 0;
    for (int x = 0; x < kColumns; ++x) bits |= static_cast<int>(is_free({x, row - 1})) << x;
    return bits;
  });
  Table<std::int32_t> clear_steps_ = Table<std::int32_t>::of(
      kRows * kRowStep, [&](int cell) { return steps_without_opponent(point_of<Scalar>(cell)); });
  // The shift of the beam that heads (x, y), at 3y + x + 4.
  Table<std::int32_t> shift_by_signs_ = Table<std::int32_t>::of(9, [&](int signs) {
    const auto* beam =
        std::ranges::find(beams_, Point<>{(signs % 3) - 1, (signs / 3) - 1}, &Beam::heading);
    return beam == beams_.end() ? 0 : shift_of(static_cast<int>(beam - beams_.begin()));
  });
  ChaseValues chase_values_;
};

std::shared_ptr<const Model> make(Options& options, Stream episode) {
  const LayoutRules layouts{
      .things = "obstacles",
      .extent = {kColumns, kRows},
      .usual_count = 8,
      .most_count = kMostObstacles,
      // LaserTag.jl's fixed map.
      .standard = [](int count) { return count == 8 ? "4:6/1:5/3:2/2:1/3:1/7:1/9:1/3:0" : ""; },
      .usually_standard = false};
  return make_model(LaserTag(choose_layout(layouts, options, episode),
                             options.get<std::string>("variant") == "lt-j"));
}

const Registered<DomainEntry> kLaserTag({
    .about = {.name = "lasertag",
              .summary = "Catch a fleeing opponent among obstacles, with eight noisy range finders",
              .options = {choice_option("variant", "lt-d", {"lt-d", "lt-j"},
                                        "Whose rules: DESPOT's, or LaserTag.jl's, where either "
                                        "may start on an obstacle"),
                          integer_option("obstacles", Auto(), 0, kMostObstacles,
                                         "Blocked cells; auto is 8"),
                          layout_option(), layout_seed_option()},
              .examples = {"variant=lt-j,layout=standard"}},
    .make = make,
});

}  // namespace
}  // namespace fogbench::chase
