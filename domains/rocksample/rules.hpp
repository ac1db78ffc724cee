#pragma once

// RockSample (Smith and Simmons, 2004): a rover senses rocks from afar, samples the good ones, and
// leaves by the east edge.

#include <string>

#include "fogbench/domains/rocksample/field.hpp"
#include "fogbench/domains/rocksample/readings.hpp"
#include "fogbench/domains/rocksample/tours.hpp"
#include "fogbench/domains/rules.hpp"

namespace fogbench::rocksample {

enum : std::int32_t { kSample = kMoveCount, kFirstCheck };
enum : std::int32_t { kSeesNothing, kSeesGood, kSeesBad };

// In a set of rocks, a rock has the bit of the action that checks it. So a set of rocks is also
// a set of actions, and Words words hold 32 × Words - 5 rocks.
template <std::size_t Words>
class Rules {
 public:
  static constexpr int kMostRocks = (32 * Words) - kFirstCheck;
  static constexpr std::size_t kRolloutRegisters = Words == 1 ? kUsualRegisters : 1;

  template <class L>
  using Rocks = Bits<L, Words>;

  template <class L>
  struct State {
    Point<L> visible;
    Rocks<L> good;
    Rocks<L> removed;  // Stays empty unless Field::sampling_removes.
  };

  template <class L>
  struct History {
    Rocks<L> sampled;
    Rocks<L> certain;  // Read from its own cell, where the sensor cannot err.
    Readings<L, Words> readings;
  };

  // Straight to the exit: a rollout policy, and its value as a bound.
  struct East {
    static constexpr std::string_view kName = "east";
    static constexpr auto kSide = BoundInfo::Side::kLower;
  };
  // As if the rover knew which rocks are good.
  struct Mdp {
    static constexpr std::string_view kName = "mdp";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  using Policies = std::tuple<Preferred, East>;
  using Bounds = std::tuple<East, Mdp>;

  explicit Rules(Field field) : field_(std::move(field)) {}

  [[nodiscard]] Facts facts() const {
    Facts facts{.discount = field_.discount,
                .horizon = field_.horizon,
                .action_count = kFirstCheck + rock_count(),
                .observation_count = 3,
                .rewards = RewardRange{std::min(field_.blunder_reward, -10.0F), 10},
                .exploration = 20,
                .rollout = "preferred",
                .patience = 16384,
                .varies_by_episode = field_.varies_by_episode,
                .action_names = {"north", "east", "south", "west", "sample"},
                .scenario = {.lower = "east", .scenarios = 200}};
    for (int rock = 0; rock < rock_count(); ++rock) {
      facts.action_names.push_back("check-" + std::to_string(rock));
    }
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    return {{field_.start.x, field_.start.y}, random_rocks(draw), Rocks<L>::none()};
  }

  // The action tells what a reward is for: a sample, a check, or else a move.
  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Mask<L> samples = action == kSample;
    const Rocks<L> dug =
        any(samples) ? (rocks_at(state.visible) & ~state.removed).where(samples) : Rocks<L>::none();
    const Real<L> find = select((dug & state.good).any(), 10.0F, -10.0F);
    state.good = state.good & ~dug;
    if (field_.sampling_removes) state.removed = state.removed | dug;

    const Point<L> next = moved(state.visible, action);
    const Mask<L> exits = next.x == field_.size;
    // With extra rows this lets a rover that exits stand past the edge, where nothing reads it.
    const Mask<L> inside = max(as_word(next.x), as_word(next.y)) < as_word(rows_);
    state.visible = {select(inside, next.x, state.visible.x),
                     select(inside, next.y, state.visible.y)};
    const Mask<L> blunders = !(inside || exits) || (samples && !dug.any());

    const Mask<L> truthful = draw.bernoulli(chance_of_truth(state.visible, action));
    const Int<L> reading = select(state.good.contains(action) == truthful, kSeesGood, kSeesBad);
    const Mask<L> checks = action >= kFirstCheck;
    const Real<L> otherwise = select(exits, 10.0F, select(checks, field_.check_reward, 0.0F));
    return {select(checks, reading, kSeesNothing),
            select(blunders, field_.blunder_reward, select(samples, find, otherwise)),
            exits || (blunders && field_.blunder_ends)};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> action, Int<L> seen) const {
    const Real<L> truth = chance_of_truth(state.visible, action);
    const Mask<L> agrees = state.good.contains(action) == (seen == kSeesGood);
    const Mask<L> possible = (action >= kFirstCheck) == (seen != kSeesNothing);
    const Real<L> chance = select(seen == kSeesNothing, 1.0F, select(agrees, truth, 1.0F - truth));
    return log(select(possible, chance, 0.0F));
  }

  template <class L>
  void remember(History<L>& history, const Point<L>& rover, Int<L> action, Int<L> seen) const {
    const Rocks<L> here = rocks_at(rover);
    const Rocks<L> checked = Rocks<L>::only(action) & all_rocks<L>();
    history.sampled = history.sampled | here.where(action == kSample);
    history.certain = history.certain | (checked & here);
    history.readings.add(checked, seen == kSeesGood);
  }

  // Blunders are left out, and so is anything to do with a rock already sampled.
  template <class L>
  Rocks<L> candidates(Legal, const Point<L>& rover, const History<L>& history) const {
    const Rocks<L> left = all_rocks<L>() & ~history.sampled;
    return left | Rocks<L>::everywhere(always_legal_) |
           Rocks<L>::lowest(bit_if(rover.y < rows_ - 1, kNorth) | bit_if(rover.y > 0, kSouth) |
                            bit_if(rover.x > 0, kWest) |
                            bit_if((left & rocks_at(rover)).any(), kSample));
  }

  // Silver and Veness's: sample a rock that seems good; leave if every rock seems bad; otherwise
  // approach a rock that may be good, or check one that is undecided.
  template <class L>
  Rocks<L> candidates(Preferred, const Point<L>& rover, const History<L>& history) const {
    const Rocks<L> left = all_rocks<L>() & ~history.sampled;
    const Rocks<L> hopeful = left & ~history.readings.seem_bad();
    const Rocks<L> row = in_row_.template at<L>(rover.y);
    const Rocks<L> column = in_column_.template at<L>(rover.x);
    const Rocks<L> north = north_of_.template at<L>(rover.y);
    const Rocks<L> east = east_of_.template at<L>(rover.x);
    const Word<L> approaches = bit_if((hopeful & north).any(), kNorth) |
                               bit_if((hopeful & east).any(), kEast) |
                               bit_if((hopeful & ~(north | row)).any(), kSouth) |
                               bit_if((hopeful & ~(east | column)).any(), kWest);
    const Rocks<L> checks = left & history.readings.undecided() & ~history.certain;
    const Mask<L> on_good = (left & row & column & history.readings.seem_good()).any();
    return select(on_good, Rocks<L>::lowest(1U << kSample),
                  select(hopeful.any(), checks | Rocks<L>::lowest(approaches),
                         Rocks<L>::lowest(1U << kEast)));
  }

  template <class L>
  Rocks<L> candidates(East, const Point<L>& /*rover*/, const History<L>& /*history*/) const {
    return Rocks<L>::lowest(1U << kEast);
  }

  template <class L>
  Real<L> value(East, const State<L>& state) const {
    return exit_values_[state.visible.x];
  }

  template <class L>
  Real<L> value(Mdp, const State<L>& state) const {
    return tours_.value(state.visible, state.good);
  }

  // Each reading concerns one rock, so the rocks stay independent under every belief.
  template <class L>
  void exchange(State<L>& one, State<L>& other, Draws<L>& draw) const {
    const Rocks<L> swapped = (one.good ^ other.good) & random_rocks(draw);
    one.good = one.good ^ swapped;
    other.good = other.good ^ swapped;
  }

  // The cell of the rock that an action checks.
  template <class L>
  Point<L> checked_by(const Int<L>& action) const {
    const Int<L> packed = rock_cells_[action];
    return {packed >> 16, packed & 0xffff};
  }

  // A good rock is +, and a bad one -.
  [[nodiscard]] char rock_mark(const Point<>& cell, const Rocks<Scalar>& good) const {
    const Rocks<Scalar> here = rocks_at(cell);
    return here.any() ? ((here & good).any() ? '+' : '-') : '.';
  }

  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    return grid_picture({field_.size, rows_}, [&](const Point<>& cell) {
      return cell == state.visible ? 'R' : rock_mark(cell, state.good);
    });
  }

 private:
  [[nodiscard]] int rock_count() const { return static_cast<int>(field_.rocks.size()); }

  template <class L>
  Rocks<L> all_rocks() const {
    return Rocks<L>::everywhere(all_rocks_);
  }

  template <class L>
  Rocks<L> random_rocks(Draws<L>& draw) const {
    return Rocks<L>::from([&](std::size_t word) {
      return draw.bits(popcount(all_rocks_.words[word])) << (word == 0 ? kFirstCheck : 0);
    });
  }

  template <class L>
  Rocks<L> rocks_at(const Point<L>& cell) const {
    return in_column_.template at<L>(cell.x) & in_row_.template at<L>(cell.y);
  }

  template <class L>
  Real<L> chance_of_truth(const Point<L>& rover, const Int<L>& action) const {
    const Point<L> rock = checked_by<L>(action);
    const Real<L> dx = to_real(rock.x - rover.x);
    const Real<L> dy = to_real(rock.y - rover.y);
    const Real<L> efficiency = half_to_the<Real<L>>(sqrt(dx * dx + dy * dy) * halvings_);
    return select(action >= kFirstCheck, efficiency * 0.5F + 0.5F, 1.0F);
  }

  // For each value of a coordinate, the rocks whose own coordinate compares with it as asked.
  template <class Compare>
  BitsTable<Words> rocks_by(std::int32_t Point<>::* coordinate, Compare compare) const {
    return BitsTable<Words>::of(rows_, [&](int value) {
      auto rocks = Rocks<Scalar>::none();
      for (int rock = 0; rock < rock_count(); ++rock) {
        rocks = rocks | Rocks<Scalar>::only(kFirstCheck + rock)
                            .where(compare(field_.rocks[rock].*coordinate, value));
      }
      return rocks;
    });
  }

  Field field_;
  int rows_ = field_.rows();
  Tours tours_{field_, kFirstCheck};
  Rocks<Scalar> all_rocks_ =
      Rocks<Scalar>::below(kFirstCheck + rock_count()) & ~Rocks<Scalar>::below(kFirstCheck);
  Rocks<Scalar> always_legal_ = field_.all_legal ? Rocks<Scalar>::below(kFirstCheck + rock_count())
                                                 : Rocks<Scalar>::only(kEast);
  // Tables by row and by column fit in registers, where one by cell would need a gather.
  BitsTable<Words> in_column_ = rocks_by(&Point<>::x, std::equal_to());
  BitsTable<Words> in_row_ = rocks_by(&Point<>::y, std::equal_to());
  BitsTable<Words> east_of_ = rocks_by(&Point<>::x, std::greater());
  BitsTable<Words> north_of_ = rocks_by(&Point<>::y, std::greater());
  // By the action that checks a rock: its x and its y, in 16 bits each.
  Table<std::int32_t> rock_cells_ =
      Table<std::int32_t>::of(kFirstCheck + rock_count(), [&](int action) {
        const Point<> cell = action < kFirstCheck ? Point<>{} : field_.rocks[action - kFirstCheck];
        return (cell.x << 16) | cell.y;
      });
  float halvings_ = field_.sensor_decay * std::numbers::log2e_v<float>;  // Over one cell.
  Table<float> exit_values_ = Table<float>::of(
      field_.size, [&](int x) { return 10 * std::pow(field_.discount, field_.size - 1 - x); });
};

}  // namespace fogbench::rocksample
