// Battleship (Silver and Veness, 2010): hit every cell of a hidden fleet in the fewest shots.

#include "fogbench/domains/battleship/fleet.hpp"
#include "fogbench/domains/grid.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::battleship {
namespace {

constexpr float kWinReward = 100;
enum : std::int32_t { kMiss, kHit };

class Battleship {
 public:
  static constexpr std::size_t kRolloutRegisters = 1;

  template <class L>
  struct State {
    Board<L> afloat;  // Ship cells not yet hit.
    Int<L> last_shot;
    Fleet<L> fleet;
  };

  template <class L>
  struct History {
    Board<L> fired;
    Board<L> hits;
  };

  // Fire next to a hit. With none to follow up, keep to the dark squares, as every ship has one.
  struct Hunt {
    static constexpr std::string_view kName = "hunt";
  };
  // As if the fleet were in view.
  struct Mdp {
    static constexpr std::string_view kName = "mdp";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  using Policies = std::tuple<Preferred, Hunt>;
  using Bounds = std::tuple<Mdp>;

  explicit Battleship(int ships) : ships_(ships) {}

  static Facts facts() {
    Facts facts{.discount = 1,
                .horizon = kCells,
                .action_count = kCells,
                .observation_count = 2,
                .rewards = RewardRange{-1, kWinReward - 1},
                .exploration = 5,
                .rollout = "hunt"};
    for (int cell = 0; cell < kCells; ++cell) {
      facts.action_names.push_back(std::to_string(cell % kSide) + ":" +
                                   std::to_string(cell / kSide));
    }
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    const auto fleet = Fleet<L>::drawn(ships_, draw);
    return {fleet.cells(ships_), kMiss, fleet};
  }

  // A second shot at a cell is not legal; if it is made, it misses.
  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& /*draw*/) const {
    const Board<L> struck = state.afloat & Board<L>::only(action);
    state.afloat = state.afloat ^ struck;
    state.last_shot = select(struck.any(), kHit, kMiss);
    const Mask<L> wins = !state.afloat.any();
    return {state.last_shot, select(wins, kWinReward - 1, -1.0F), wins};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> /*action*/, Int<L> seen) const {
    return select(state.last_shot == seen, 0.0F, -kInfinity);
  }

  template <class L>
  void remember(History<L>& history, Nothing<L>, Int<L> action, Int<L> seen) const {
    const Board<L> target = Board<L>::only(action);
    history.fired = history.fired | target;
    history.hits = history.hits | target.where(seen == kHit);
  }

  // Once every cell has been fired at, which only a wrong belief can survive, any will do.
  template <class L>
  Board<L> candidates(Legal, Nothing<L>, const History<L>& history) const {
    const Board<L> fresh = all_but(history.fired);
    return select(fresh.any(), fresh, Board<L>::everywhere(kWholeBoard));
  }

  // Silver and Veness's: ships never touch, so none lies diagonally next to a hit.
  template <class L>
  Board<L> candidates(Preferred, Nothing<L>, const History<L>& history) const {
    return all_but(history.fired | above_or_below(beside(history.hits)));
  }

  template <class L>
  Board<L> candidates(Hunt, Nothing<L> visible, const History<L>& history) const {
    constexpr Board<Scalar> kDark = cells_where([](int x, int y) { return (x + y) % 2 == 0; });
    const Board<L> possible = candidates(Preferred(), visible, history);
    const Board<L> leads = possible & (beside(history.hits) | above_or_below(history.hits));
    return select(leads.any(), leads, possible & Board<L>::everywhere(kDark));
  }

  template <class L>
  Real<L> value(Mdp, const State<L>& state) const {
    return kWinReward - to_real(state.afloat.size());
  }

  template <class L>
  void transform(State<L>& state, const History<L>& history, Draws<L>& draw) const {
    constexpr int kMoves = 2;
#pragma GCC unroll 1
    for (int move = 0; move < kMoves; ++move) {
      state.fleet.shuffle(ships_, history.hits, history.fired & ~history.hits, draw);
    }
    state.afloat = state.fleet.cells(ships_) & ~history.hits;
  }

  // The berth of the longest ship.
  template <class L>
  Int<L> bin(const State<L>& state) const {
    return state.fleet.berths[ships_ - 1];
  }

  // A ship's cell is O until it is hit, and then X.
  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    const Board<Scalar> ships = state.fleet.cells(ships_);
    return grid_picture({kSide, kSide}, [&](const Point<>& at) {
      const int cell = at.x + (kSide * at.y);
      return state.afloat.contains(cell) ? 'O' : (ships.contains(cell) ? 'X' : '.');
    });
  }

 private:
  int ships_;
};

const Registered<DomainEntry> kBattleship({
    .about = {.name = "battleship",
              .summary = "Sink a hidden fleet on a 10 by 10 board in the fewest shots",
              .options = {choice_option("variant", "bs-4", {"bs-4", "bs-5"},
                                        "Ships of length 5, 4, 3 and 2; or those and one of 6")},
              .examples = {"variant=bs-5"}},
    .make =
        [](Options& options, Stream /*layout*/) {
          return make_model(Battleship(options.get<std::string>("variant") == "bs-4" ? 4 : 5));
        },
});

}  // namespace
}  // namespace fogbench::battleship
