// Tag (Pineau, Gordon and Thrun, 2003): catch an opponent who flees and is seen only when met.
// The rules are those of the DESPOT papers (Tag-D), or of Asmar and Kochenderfer (2022 and 2025).

#include <vector>

#include "fogbench/domains/advisable.hpp"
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

// Four times in five, one of the `open` moves that does not near the robot. Otherwise, or if there
// is none, kTag to stay.
template <class L>
Int<L> open_flight(const Point<L>& robot, const Point<L>& opponent, const Word<L>& open,
                   Draws<L>& draw) {
  const Word<L> away =
      open & (bit_if(opponent.y >= robot.y, kNorth) | bit_if(opponent.x >= robot.x, kEast) |
              bit_if(opponent.y <= robot.y, kSouth) | bit_if(opponent.x <= robot.x, kWest));
  const Int<L> move = nth_set_bit<L>(away, draw.choice(popcount(away)), kMoveCount);
  const Mask<L> flees = draw.bernoulli(0.8);
  return select(flees && away != 0U, move, kTag);
}

// In both of Asmar and Kochenderfer's, the opponent flees by any open way. In that of 2025 the
// robot is told its cell, and observes only whether the two are together.
enum class Variant : std::uint8_t { kDespot, kAsmar22, kAsmar25 };

template <class L>
struct HiddenPair {
  Int<L> robot;
  Int<L> opponent;
};

template <class L>
struct VisiblePair {
  Int<L> visible;
  Int<L> opponent;
};

template <Variant Kind>
class Tag {
 public:
  static constexpr bool kSeesCell = Kind == Variant::kAsmar25;

  template <class L>
  using State = std::conditional_t<kSeesCell, VisiblePair<L>, HiddenPair<L>>;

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

  explicit Tag(bool starts_apart) : starts_apart_(starts_apart) {}

  static Facts facts() {
    Facts facts = chase_facts();
    if (Kind != Variant::kDespot) facts.horizon = kSeesCell ? 500 : 50;
    // As its authors solve it.
    if (kSeesCell) facts.solver_options["advised"] = "task=continuing,search=narrow";
    facts.observation_count = kSeesCell ? 2 : kCells + 1;
    facts.rollout = "eager";
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    const Int<L> robot = draw.choice(kCells);
    if (!starts_apart_) return {robot, draw.choice(kCells)};
    const Int<L> other = draw.choice(kCells - 1);
    return {robot, select(other >= robot, other + 1, other)};
  }

  template <class L, template <class> class Pair>
  Outcome<L> step(Pair<L>& state, Int<L> action, Draws<L>& draw) const {
    auto& [robot_cell, opponent_cell] = state;
    const Place<L> robot = place<L>(robot_cell);
    const Place<L> opponent = place<L>(opponent_cell);
    const Mask<L> caught = action == kTag && robot_cell == opponent_cell;
    if constexpr (Kind == Variant::kDespot) {
      opponent_cell = opponent.after(flight(robot.point(), opponent.point(), caught, draw));
    } else {
      const Word<L> open = select(caught, 0U, open_moves_[opponent_cell]);
      opponent_cell = opponent.after(open_flight(robot.point(), opponent.point(), open, draw));
    }
    robot_cell = robot.after(action);
    return {observe(state), reward<L>(action, caught), caught};
  }

  template <class L, template <class> class Pair>
  Real<L> log_likelihood(const Pair<L>& state, Int<L> /*action*/, Int<L> seen) const {
    return select(observe(state) == seen, 0.0F, -kInfinity);
  }

  template <class L>
  void remember(History<L>& history, const auto& visible, Int<L> action, Int<L> seen) const {
    const Mask<L> together = seen == (kSeesCell ? 1 : kTogether);
    if constexpr (kSeesCell) {
      history.cell = visible ^ kNowhere;
    } else {
      const Int<L> reckoned = place<L>(history.cell ^ kNowhere).after(action);
      history.cell = select(together, reckoned, seen) ^ kNowhere;
    }
    history.way_back = Word<L>(1U) << as_word(reverse_move(action));
    history.together = select(together, 1, 0);
  }

  // Silver and Veness's: tag only in a corner; otherwise neither hit a wall nor turn back.
  template <class L>
  Bits<L> candidates(Preferred, const auto& /*visible*/, const History<L>& history) const {
    const Word<L> open = open_moves_[history.cell ^ kNowhere];
    return tag_or_roam(history.together != 0 && popcount(open) == 2, history);
  }

  template <class L>
  Bits<L> candidates(Eager, const auto& /*visible*/, const History<L>& history) const {
    return tag_or_roam(history.together != 0, history);
  }

  template <class L, template <class> class Pair>
  Real<L> value(Distance, const Pair<L>& state) const {
    const auto& [robot, opponent] = state;
    return chase_values_.between(place<L>(robot).point(), place<L>(opponent).point());
  }

  template <class L, template <class> class Pair>
  Int<L> bin(const Pair<L>& state) const {
    const auto& [robot, opponent] = state;
    return robot * kCells + opponent;
  }

  static std::string picture(const State<Scalar>& state) {
    return grid_picture({10, 5}, [&](const Point<>& cell) {
      const bool open = cell.y < 2 || (cell.x >= 5 && cell.x < 8);
      const auto& [robot, opponent] = state;
      return chase_mark(cell, point_of(robot), point_of(opponent), open ? '.' : ' ');
    });
  }

 private:
  template <class L>
  Place<L> place(const Int<L>& cell) const {
    return {as_int(places_[cell])};
  }

  template <class L>
  static Int<L> observe(const HiddenPair<L>& state) {
    return select(state.robot == state.opponent, kTogether, state.robot);
  }
  template <class L>
  static Int<L> observe(const VisiblePair<L>& state) {
    return select(state.visible == state.opponent, 1, 0);
  }

  template <class L>
  Bits<L> tag_or_roam(const Mask<L>& tags, const History<L>& history) const {
    const Word<L> onward = open_moves_[history.cell ^ kNowhere] & ~history.way_back;
    return Bits<L>::lowest(select(tags, 1U << kTag, onward));
  }

  bool starts_apart_;
  Table<std::uint32_t> places_ = Table<std::uint32_t>::of(kCells + 1, pack_place);
  Table<std::uint32_t> open_moves_ = Table<std::uint32_t>::of(kCells + 1, open_moves);
  ChaseValues chase_values_;
};

template <Variant Kind>
class TagModel final : public RulesModel<Tag<Kind>>, public Advisable {
 public:
  explicit TagModel(bool starts_apart) : RulesModel<Tag<Kind>>(Tag<Kind>(starts_apart)) {}

  [[nodiscard]] Cell idle_action() const override { return kTag; }

  // Asmar and Kochenderfer's sensors watch the two cells' depth at each far wall. One that sees the
  // opponent, and not the robot, calls the robot its way.
  [[nodiscard]] std::optional<Cell> hint(RowView state) const override {
    const auto wall_near = [](Cell cell) -> std::optional<Cell> {
      const auto [x, y] = point_of(as_int(cell));
      if (x < 2) return kWest;
      if (x >= 8) return kEast;
      return y >= 3 ? std::optional<Cell>(kNorth) : std::nullopt;
    };
    return wall_near(state[0]) == wall_near(state[1]) ? std::nullopt : wall_near(state[1]);
  }
};

std::shared_ptr<const Model> make_tag(Options& options, Stream /*layout*/) {
  const bool apart = options.get<std::string>("start") == "apart";
  const auto& variant = options.get<std::string>("variant");
  if (variant == "tag-ak22") return std::make_shared<TagModel<Variant::kAsmar22>>(apart);
  if (variant == "tag-ak25") return std::make_shared<TagModel<Variant::kAsmar25>>(apart);
  return std::make_shared<TagModel<Variant::kDespot>>(apart);
}

const Registered<DomainEntry> kTagDomain({
    .about = {.name = "tag",
              .summary = "Catch a fleeing opponent on 29 cells",
              .options = {choice_option("variant", "tag-d", {"tag-d", "tag-ak22", "tag-ak25"},
                                        "Whose rules: the DESPOT and POMCP code's, or Asmar and "
                                        "Kochenderfer's of 2022 or 2025"),
                          choice_option("start", "anywhere", {"anywhere", "apart"},
                                        "Whether the two may start on one cell")},
              .examples = {"variant=tag-ak22", "variant=tag-ak25,start=apart"}},
    .make = make_tag,
});

}  // namespace
}  // namespace fogbench::chase
