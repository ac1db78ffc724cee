// Tag (Pineau, Gordon and Thrun, 2003): catch an opponent who flees and is seen only when met.
// The rules are those of the DESPOT papers (Tag-D).

#include <vector>

#include "fogbench/domains/chase.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::chase {
namespace {

constexpr int kCells = 29;
constexpr int kTogether = kCells;  // The observation; any other is the robot's cell.
constexpr int kNowhere = kCells;   // The robot's cell, until it has seen it once.

// Two rows of ten cells, with a block of three by three on top.
Point<> point_of(int cell) {
  return cell < 20 ? Point<>{cell % 10, cell / 10}
                   : Point<>{5 + ((cell - 20) % 3), 2 + ((cell - 20) / 3)};
}

// All about a cell in one word, so that it takes one look-up: five bits for where each of the five
// actions leads, then four for x and three for y.
template <class L>
struct Place {
  Int<L> packed;

  [[nodiscard]] Int<L> after(const Int<L>& action) const { return (packed >> (action * 5)) & 31; }
  [[nodiscard]] Point<L> point() const { return {(packed >> 25) & 15, (packed >> 29) & 7}; }
};

std::uint32_t pack_place(int cell) {
  const Point<> here = point_of(cell);
  std::uint32_t packed = cell == kNowhere ? 0 : (as_word(here.x) << 25) | (as_word(here.y) << 29);
  for (int action = 0; action <= kTag; ++action) {
    int target = cell;
    for (int other = 0; cell != kNowhere && other < kCells; ++other) {
      if (point_of(other) == moved(here, action)) target = other;
    }
    packed |= as_word(target) << (5 * action);
  }
  return packed;
}

std::uint32_t open_moves(int cell) {
  const Place<Scalar> place{as_int(pack_place(cell))};
  std::uint32_t moves = 0;
  for (int move = 0; move < kMoveCount; ++move) {
    moves |= bit_if(cell == kNowhere || place.after(move) != cell, move);
  }
  return moves;
}

class Tag {
 public:
  template <class L>
  struct State {
    Int<L> robot;
    Int<L> opponent;
  };

  template <class L>
  struct History {
    Int<L> cell;       // The robot's, xor kNowhere, so that a blank history says "nowhere".
    Word<L> way_back;  // The bit of the move that would undo the last action.
    Int<L> together;
  };

  // As Preferred, but tags whenever the two are together, since that cannot fail.
  struct Eager {
    static constexpr std::string_view kName = "eager";
  };
  using Policies = std::tuple<Preferred, Eager>;
  using Bounds = std::tuple<Distance>;

  static Facts facts() {
    Facts facts = chase_facts();
    facts.observation_count = kCells + 1;
    facts.rollout = "eager";
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    return {draw.choice(kCells), draw.choice(kCells)};
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Place<L> robot = place<L>(state.robot);
    const Place<L> opponent = place<L>(state.opponent);
    const Mask<L> caught = action == kTag && state.robot == state.opponent;
    state.opponent = opponent.after(flight(robot.point(), opponent.point(), caught, draw));
    state.robot = robot.after(action);
    return {observe(state), reward<L>(action, caught), caught};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Int<L> seen) const {
    return select(observe(state) == seen, 0.0F, -kInfinity);
  }

  template <class L>
  void remember(History<L>& history, Nothing<L>, Int<L> action, Int<L> seen) const {
    const Int<L> reckoned = place<L>(history.cell ^ kNowhere).after(action);
    history.cell = select(seen == kTogether, reckoned, seen) ^ kNowhere;
    history.way_back = Word<L>(1U) << as_word(reverse_move(action));
    history.together = select(seen == kTogether, 1, 0);
  }

  // Silver and Veness's: tag only in a corner; otherwise neither hit a wall nor turn back.
  template <class L>
  Bits<L> candidates(Preferred, Nothing<L>, const History<L>& history) const {
    const Word<L> open = open_moves_[history.cell ^ kNowhere];
    return tag_or_roam(history.together != 0 && popcount(open) == 2, history);
  }

  template <class L>
  Bits<L> candidates(Eager, Nothing<L>, const History<L>& history) const {
    return tag_or_roam(history.together != 0, history);
  }

  template <class L>
  Real<L> value(Distance, const State<L>& state) const {
    return chase_values_.between(place<L>(state.robot).point(), place<L>(state.opponent).point());
  }

  template <class L>
  Int<L> bin(const State<L>& state) const {
    return state.robot * kCells + state.opponent;
  }

  static std::string picture(const State<Scalar>& state) {
    return grid_picture({10, 5}, [&](const Point<>& cell) {
      const bool open = cell.y < 2 || (cell.x >= 5 && cell.x < 8);
      return chase_mark(cell, point_of(state.robot), point_of(state.opponent), open ? '.' : ' ');
    });
  }

 private:
  template <class L>
  Place<L> place(const Int<L>& cell) const {
    return {as_int(places_[cell])};
  }

  template <class L>
  static Int<L> observe(const State<L>& state) {
    return select(state.robot == state.opponent, kTogether, state.robot);
  }

  template <class L>
  Bits<L> tag_or_roam(const Mask<L>& tags, const History<L>& history) const {
    const Word<L> onward = open_moves_[history.cell ^ kNowhere] & ~history.way_back;
    return Bits<L>::lowest(select(tags, 1U << kTag, onward));
  }

  Table<std::uint32_t> places_ = Table<std::uint32_t>::of(kCells + 1, pack_place);
  Table<std::uint32_t> open_moves_ = Table<std::uint32_t>::of(kCells + 1, open_moves);
  ChaseValues chase_values_;
};

const Registered<DomainEntry> kTagDomain({
    .about = {.name = "tag",
              .summary = "Catch a fleeing opponent on 29 cells",
              .options = {choice_option("variant", "tag-d", {"tag-d"},
                                        "The rules of the DESPOT and POMCP code")}},
    .make = [](Options& /*options*/, Stream /*layout*/) { return make_model(Tag()); },
});

}  // namespace
}  // namespace fogbench::chase
