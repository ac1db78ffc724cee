// PocMan (Silver and Veness, 2010): Pac-Man with only the senses of the player's own character.

#include "fogbench/domains/pocman/records.hpp"
#include "fogbench/domains/pocman/relations.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::pocman {
namespace {

constexpr double kDiscount = 0.95;
constexpr int kGhostHome = cell_at(8, 10);
constexpr int kPowerSteps = 15;

constexpr float kStepReward = -1;
constexpr float kWallReward = -25;
constexpr float kFoodReward = 10;
constexpr float kDeathReward = -100;
constexpr float kClearReward = 1000;

class PocMan {
 public:
  static constexpr std::size_t kRolloutRegisters = 1;

  template <class L>
  using History = pocman::History<L>;

  // As if every step brought food and a ghost to eat.
  struct Feast {
    static constexpr std::string_view kName = "feast";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  using Policies = std::tuple<Preferred>;
  using Bounds = std::tuple<Feast>;

  explicit PocMan(float ghost_reward) : ghost_reward_(ghost_reward) {}

  [[nodiscard]] Facts facts() const {
    return {.discount = kDiscount,
            .action_count = kMoveCount,
            .observation_count = 1 << 10,
            .rewards = RewardRange{kStepReward + kWallReward + kDeathReward,
                                   kStepReward + ghost_reward_ + kClearReward},
            .exploration = 100,
            .rollout = "preferred",
            .action_names = {"north", "east", "south", "west"},
            .scenario = {.scenarios = 100}};
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    return {{cell_at(8, 6), 0},
            {{{kGhostHome}, {cell_at(9, 10)}, {cell_at(8, 11)}, {cell_at(9, 11)}}},
            Food<L>::everywhere(maze_.pills()) | (coin_flips(draw) & seeds<L>()),
            0};
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    Player<L>& player = state.visible;
    const Mask<L> moves = ((open_moves(player) >> as_word(action)) & 1U) != 0U;
    player.cell = select(moves, maze_.after<L>(player.cell, action), player.cell);
    player.power = max(player.power - 1, 0);
    const Mask<L> powered = player.power > 0;
    const Mask<L> meets = move_ghosts(state, powered, draw);
    const Mask<L> dies = meets && !powered;

    const Vantage<L> vantage = maze_.vantage<L>(player.cell);
    const Word<L> nearby = vantage.window_on(state.food) & vantage.block;
    state.sensed = as_int(sense_all_but_food(state, vantage) | select(nearby != 0U, kSmell, 0U));

    const Word<L> meal = select(dies, 0U, nearby & vantage.underfoot());
    const Mask<L> eats = meal != 0U;
    state.food = state.food ^ vantage.as_food(meal);
    player.power = select(eats && vantage.has_pill(), kPowerSteps, player.power);
    const Mask<L> clears = eats && !state.food.any();

    const Real<L> reward = select(moves, kStepReward, kStepReward + kWallReward) +
                           select(meets, select(powered, ghost_reward_, kDeathReward), 0.0F) +
                           select(eats, select(clears, kClearReward, kFoodReward), 0.0F);
    return {state.sensed, reward, dies || clears};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Int<L> seen) const {
    return select(state.sensed == seen, 0.0F, -kInfinity);
  }

  template <class L>
  void remember(History<L>& history, const Player<L>& player, Int<L> action, Int<L> seen) const {
    const Vantage<L> vantage = maze_.vantage<L>(player.cell);
    history.ghosts_seen = as_word(seen) & kEveryMove;
    history.way_back = Word<L>(1U) << as_word(reverse_move(action));
    history.smelt = history.smelt | vantage.as_food(vantage.block);
  }

  template <class L>
  Bits<L> candidates(Legal, const Player<L>& player, const History<L>& /*history*/) const {
    return Bits<L>::lowest(open_moves(player));
  }

  // Silver and Veness's: with power, go for a ghost in sight; otherwise neither face one nor turn
  // back.
  template <class L>
  Bits<L> candidates(Preferred, const Player<L>& player, const History<L>& history) const {
    return Bits<L>::lowest(select(player.power > 0 && history.ghosts_seen != 0U,
                                  history.ghosts_seen, ~(history.ghosts_seen | history.way_back)));
  }

  template <class L>
  Real<L> value(Feast, const State<L>& state) const {
    return feast_values_[state.food.size()];
  }

  // Nothing so far has depended on the cells that were never smelt, so they are still fair coins.
  // That move is exact. The other is not: now and then a ghost that is out of range and unseen
  // jumps to another such cell, as otherwise one surprise leaves every particle with the same
  // ghosts.
  template <class L>
  void transform(State<L>& state, const History<L>& history, Draws<L>& draw) const {
    constexpr float kJumpChance = 1.0F / 16;
    state.food = state.food ^ (coin_flips(draw) & seeds<L>() & ~history.smelt);
    const Point<L> player = point_of<L>(state.visible.cell);
    const Vantage<L> vantage = maze_.vantage<L>(state.visible.cell);
    const auto remote = [&](const Int<L>& cell) {
      const Point<L> at = point_of<L>(cell);
      return manhattan(at, player) >= kGhostRange && sense_ghost(at, player, vantage) == 0U;
    };
    for (Ghost<L>& ghost : state.ghosts) {
      const Int<L> landing = maze_.random_open_cell(draw);
      const Mask<L> jumps = draw.bernoulli(kJumpChance) && remote(ghost.cell()) && remote(landing);
      ghost.packed = select(jumps, landing, ghost.packed);
    }
  }

  // After Silver and Veness's transform, but it alters only the part that was wrong. Each ghost
  // may jump anywhere; the food around PocMan is cleared, or more is added.
  template <class L>
  void repair(State<L>& state, Int<L> seen, Draws<L>& draw) const {
    const Word<L> wrong = as_word(state.sensed ^ seen);
    const Word<L> smell = as_word(seen) & kSmell;
    const Vantage<L> vantage = maze_.vantage<L>(state.visible.cell);
    const Word<L> around = select((wrong & kSmell) != 0U, vantage.block & ~vantage.underfoot(), 0U);
    const Food<L> changed = vantage.as_food(around) & seeds<L>();
    const Food<L> some = coin_flips(draw);
    state.food = select(smell == 0U, state.food & ~changed,
                        state.food | (changed & some & coin_flips(draw)));

    for (Ghost<L>& ghost : state.ghosts) {
      const Int<L> landing = maze_.random_open_cell(draw);
      const Mask<L> jumps =
          (draw.bernoulli(0.375F) && (wrong & ~kSmell) != 0U) || ghost.cell() == state.visible.cell;
      ghost.packed = select(jumps && landing != state.visible.cell, landing, ghost.packed);
    }
    state.sensed = as_int(sense_all_but_food(state, vantage) | smell);
  }

  // Each ghost's block of 8 × 8 cells.
  template <class L>
  Int<L> bin(const State<L>& state) const {
    Int<L> blocks = 0;
    for (const Ghost<L>& ghost : state.ghosts) {
      const Point<L> at = point_of<L>(ghost.cell());
      blocks = (blocks << 4) | ((at.y >> 3) << 2) | (at.x >> 3);
    }
    return blocks;
  }

  // Ghosts are g while they can be eaten.
  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    return grid_picture({kColumns, kRows}, [&](const Point<>& at) {
      const int cell = cell_at(at.x, at.y);
      if (cell == state.visible.cell) return 'P';
      for (const Ghost<Scalar>& ghost : state.ghosts) {
        if (ghost.cell() == cell) return state.visible.power > 0 ? 'g' : 'G';
      }
      return maze_.ground(at, state.food);
    });
  }

 private:
  template <class L>
  Food<L> seeds() const {
    return Food<L>::everywhere(maze_.seeds());
  }

  template <class L>
  static Food<L> coin_flips(Draws<L>& draw) {
    return Food<L>::from([&](std::size_t /*word*/) { return draw.bits(); });
  }

  template <class L>
  Word<L> open_moves(const Player<L>& player) const {
    return maze_.open_moves(point_of<L>(player.cell));
  }

  // Returns whether any ghost met PocMan, before or after its move. With power he sends the last of
  // those home.
  template <class L>
  Mask<L> move_ghosts(State<L>& state, const Mask<L>& powered, Draws<L>& draw) const {
    const Int<L> cell = state.visible.cell;
    Mask<L> met = false;
    Word<L> luck = 0U;
#pragma GCC unroll 4
    for (int index = kGhosts - 1; index >= 0; --index) {
      Ghost<L>& ghost = state.ghosts[index];
      luck = index % 2 == 1 ? draw.bits() : luck >> 16;
      const Mask<L> was_here = ghost.cell() == cell;
      ghost.move(maze_, point_of<L>(cell), powered, luck & 0xffffU);
      const Mask<L> meets = was_here || ghost.cell() == cell;
      ghost.packed = select(meets && powered && !met, kGhostHome, ghost.packed);
      met = met || meets;
    }
    return met;
  }

  template <class L>
  static Word<L> sense_ghost(const Point<L>& ghost, const Point<L>& player,
                             const Vantage<L>& vantage) {
    const Int<L> distance = manhattan(ghost, player);
    const Mask<L> in_column = ghost.x == player.x;
    const Int<L> move = select(in_column, select(ghost.y > player.y, kNorth, kSouth),
                               select(ghost.x > player.x, kEast, kWest));
    const Mask<L> in_sight = in_column != (ghost.y == player.y) && distance <= vantage.sight(move);
    return select(in_sight, Word<L>(1U) << as_word(move), 0U) | select(distance <= 2, kHearing, 0U);
  }

  template <class L>
  Word<L> sense_all_but_food(const State<L>& state, const Vantage<L>& vantage) const {
    Word<L> senses = open_moves(state.visible) << kMoveCount;
#pragma GCC unroll 4
    for (const Ghost<L>& ghost : state.ghosts) {
      senses |= sense_ghost(point_of<L>(ghost.packed), point_of<L>(state.visible.cell), vantage);
    }
    return senses;
  }

  float ghost_reward_;
  Maze maze_;
  // By the items left, of which the last ends the episode.
  Table<float> feast_values_ = Table<float>::of(32 * Food<Scalar>::kWords, [this](int items) {
    const double delay = std::pow(kDiscount, std::max(items - 1, 0));
    return ((kStepReward + ghost_reward_ + kFoodReward) * (1 - delay) / (1 - kDiscount)) +
           ((kStepReward + ghost_reward_ + kClearReward) * delay);
  });
};

const Registered<DomainEntry> kPocMan({
    .about = {.name = "pocman",
              .summary =
                  "Eat the food in a maze and dodge four ghosts, by sight, smell and hearing",
              .options = {real_option("ghost_reward", 25.0, 0, 1000,
                                      "For eating a ghost; Ms. Pac-Man pays 200, to a dot's 10")}},
    .make =
        [](Options& options, Stream /*layout*/) {
          return make_model(PocMan(static_cast<float>(options.get<double>("ghost_reward"))),
                            make_relations());
        },
});

}  // namespace
}  // namespace fogbench::pocman
