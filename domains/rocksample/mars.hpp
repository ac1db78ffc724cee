#pragma once

// Multi-agent RockSample (Cai, Luo, Hsu and Lee, 2018): two rovers under one planner, each under
// RockSample's rules. With m actions a rover, a joint action is a0 + m × a1; a joint observation is
// o0 + 3 × o1.

#include "fogbench/domains/rocksample/rules.hpp"
#include "fogbench/domains/rules_policy.hpp"

namespace fogbench::rocksample {

template <std::size_t Words>
class MarsRules {
  using Rover = Rules<Words>;
  template <class L>
  using Rocks = Bits<L, Words>;
  template <class T>
  using Pair = std::array<T, 2>;

 public:
  static constexpr std::size_t kRolloutRegisters = 1;

  template <class L>
  using Rovers = Pair<Point<L>>;  // One that has left stands just east of the grid.

  template <class L>
  struct State {
    Rovers<L> visible;
    Rocks<L> good;
    // 1 if the rock that rover 0 last checked was good. Rover 1 may have sampled it since.
    Int<L> checked_good;
  };

  template <class L>
  using History = typename Rover::template History<L>;

  using East = typename Rover::East;
  // Each rover goes to the nearest rock that may be good, checks it there, and samples it if it is.
  struct Tour {
    static constexpr std::string_view kName = "tour";
  };
  // The sum of what each rover could earn alone, if it knew which rocks are good.
  struct Solo {
    static constexpr std::string_view kName = "solo";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  using Policies = std::tuple<Preferred, East, Tour>;
  using Bounds = std::tuple<East, Solo>;

  explicit MarsRules(const Field& field) : field_(field), rover_(field) {}

  [[nodiscard]] int rover_actions() const { return rover_actions_; }

  [[nodiscard]] Facts facts() const {
    Facts facts = rover_.facts();
    const std::vector<std::string> names = std::exchange(facts.action_names, {});
    for (const std::string& second : names) {
      for (const std::string& first : names) {
        facts.action_names.emplace_back(first).append("+").append(second);
      }
    }
    facts.action_count *= facts.action_count;
    facts.observation_count *= facts.observation_count;
    facts.rewards = RewardRange{2 * facts.rewards->lowest, 2 * facts.rewards->highest};
    facts.rollout = Tour::kName;
    facts.scenario = {};
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    const int middle = field_.size / 2;
    return {{{{0, middle + 1}, {0, middle - 1}}}, rover_.initial(draw).good, 0};
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Pair<Int<L>> actions = split(action, state.visible);
    state.checked_good = select(state.good.contains(actions[0]), 1, 0);
    const Outcome<L> first = step_rover(state.visible[0], state.good, actions[0], draw);
    const Outcome<L> second = step_rover(state.visible[1], state.good, actions[1], draw);
    return {first.observation + second.observation * 3, first.reward + second.reward,
            first.terminal && second.terminal};
  }

  template <class L>
  Real<L> log_likelihood(const State<L>& state, Int<L> action, Int<L> seen) const {
    const Pair<Int<L>> actions = split(action, state.visible);
    const Pair<Int<L>> readings = split_readings<L>(seen);
    const Rocks<L> earlier = Rocks<L>::only(actions[0]).where(state.checked_good != 0);
    return rover_.log_likelihood(alone(state.visible[0], earlier), actions[0], readings[0]) +
           rover_.log_likelihood(alone(state.visible[1], state.good), actions[1], readings[1]);
  }

  template <class L>
  void remember(History<L>& history, const Rovers<L>& rovers, Int<L> action, Int<L> seen) const {
    const Pair<Int<L>> actions = split(action, rovers);
    const Pair<Int<L>> readings = split_readings<L>(seen);
    rover_.remember(history, rovers[0], actions[0], readings[0]);
    rover_.remember(history, rovers[1], actions[1], readings[1]);
  }

  // The actions that each rover chooses among. One that has left is given only east.
  template <class Policy, class L>
  Pair<Rocks<L>> choices(Policy, const Rovers<L>& rovers, const History<L>& history) const {
    const auto of = [&](const Point<L>& rover) {
      return select(has_left(rover), Rocks<L>::lowest(1U << kEast),
                    policy_set<L, Policy>(rover_, rover, history, rover_actions_));
    };
    return {of(rovers[0]), of(rovers[1])};
  }

  template <class L>
  Pair<Rocks<L>> choices(Tour, const Rovers<L>& rovers, const History<L>& history) const {
    const Pair<Int<L>> actions = tour(rovers, history);
    return {Rocks<L>::only(actions[0]), Rocks<L>::only(actions[1])};
  }

  template <class Policy, class L>
  Int<L> act(Policy policy, const Rovers<L>& rovers, const History<L>& history,
             Draws<L>& draw) const {
    const auto pick = [&](const Rocks<L>& set) { return set.nth(draw.choice(set.size())); };
    const Pair<Rocks<L>> sets = choices(policy, rovers, history);
    const Int<L> first = pick(sets[0]);
    return first + pick(sets[1]) * rover_actions_;
  }

  template <class L>
  Int<L> act(Tour, const Rovers<L>& rovers, const History<L>& history, Draws<L>& /*draw*/) const {
    const Pair<Int<L>> actions = tour(rovers, history);
    return actions[0] + actions[1] * rover_actions_;
  }

  template <class L>
  Real<L> value(East bound, const State<L>& state) const {
    return sum_over_rovers(bound, state);
  }

  template <class L>
  Real<L> value(Solo, const State<L>& state) const {
    return sum_over_rovers(typename Rover::Mdp(), state);
  }

  template <class L>
  void exchange(State<L>& one, State<L>& other, Draws<L>& draw) const {
    auto left = alone(one.visible[0], one.good);
    auto right = alone(other.visible[0], other.good);
    rover_.exchange(left, right, draw);
    one.good = left.good;
    other.good = right.good;
  }

  [[nodiscard]] std::string picture(const State<Scalar>& state) const {
    return grid_picture({field_.size, field_.size}, [&](const Point<>& cell) {
      if (cell == state.visible[0]) return '0';
      return cell == state.visible[1] ? '1' : rover_.rock_mark(cell, state.good);
    });
  }

 private:
  // A claim on a rock is 64 × its distance + the action that checks it, so the least is nearest.
  static constexpr int kNoClaim = 1 << 30;

  template <class L>
  static typename Rover::template State<L> alone(const Point<L>& rover, const Rocks<L>& good) {
    return {rover, good, Rocks<L>::none()};
  }

  template <class L>
  Mask<L> has_left(const Point<L>& rover) const {
    return rover.x >= field_.size;
  }

  template <class L>
  Pair<Int<L>> split(const Int<L>& action, const Rovers<L>& rovers) const {
    const Int<L> second = (action * reciprocal_) >> 20;
    return {select(has_left(rovers[0]), kEast, action - second * rover_actions_),
            select(has_left(rovers[1]), kEast, second)};
  }

  template <class L>
  static Pair<Int<L>> split_readings(const Int<L>& seen) {
    const Int<L> second = select(seen >= 6, 2, select(seen >= 3, 1, 0));
    return {seen - second * 3, second};
  }

  // `terminal` is whether the rover has now left.
  template <class L>
  Outcome<L> step_rover(Point<L>& rover, Rocks<L>& good, const Int<L>& action,
                        Draws<L>& draw) const {
    const Mask<L> away = has_left(rover);
    auto state = alone(rover, good);
    const Outcome<L> outcome = rover_.step(state, action, draw);
    rover = {select(outcome.terminal, field_.size, state.visible.x), state.visible.y};
    good = state.good;
    return {outcome.observation, select(away, 0.0F, outcome.reward), has_left(rover)};
  }

  template <class Bound, class L>
  Real<L> sum_over_rovers(Bound bound, const State<L>& state) const {
    Real<L> sum = 0.0F;
    for (const Point<L>& rover : state.visible) {
      sum += select(has_left(rover), 0.0F, rover_.value(bound, alone(rover, state.good)));
    }
    return sum;
  }

  // If both rovers claim one rock, the nearer gets it and the other takes its next nearest.
  template <class L>
  Pair<Int<L>> tour(const Rovers<L>& rovers, const History<L>& history) const {
    const Rocks<L> hopeful = ~(history.sampled | history.readings.seem_bad());
    const Pair<Int<L>> first = nearest_two(rovers[0], hopeful);
    const Pair<Int<L>> second = nearest_two(rovers[1], hopeful);
    const Mask<L> contested = (first[0] & 63) == (second[0] & 63);
    return {
        pursue(select(contested && first[0] > second[0], first[1], first[0]), rovers[0], history),
        pursue(select(contested && first[0] <= second[0], second[1], second[0]), rovers[1],
               history)};
  }

  template <class L>
  Pair<Int<L>> nearest_two(const Point<L>& rover, const Rocks<L>& among) const {
    const Rocks<L> open = among.where(!has_left(rover));
    Pair<Int<L>> claims = {kNoClaim, kNoClaim};
    for (int word = 0; word < static_cast<int>(Words); ++word) {
      const int end = std::min(32 * (word + 1), rover_actions_);
      for (int check = std::max<int>(32 * word, kFirstCheck); check < end; ++check) {
        const auto [x, y] = field_.rocks[check - kFirstCheck];
        const Int<L> claim = select((open.words[word] & (1U << (check % 32))) != 0U,
                                    (manhattan(rover, Point<L>{x, y}) << 6) + check, kNoClaim);
        claims = {min(claims[0], claim), min(claims[1], max(claims[0], claim))};
      }
    }
    return claims;
  }

  template <class L>
  Int<L> pursue(const Int<L>& claim, const Point<L>& rover, const History<L>& history) const {
    const Int<L> check = claim & 63;
    const Point<L> rock = rover_.template checked_by<L>(check);
    const Mask<L> proven = (history.certain & history.readings.seem_good()).contains(check);
    const Int<L> in_column = select(rock.y == rover.y, select(proven, kSample, check),
                                    select(rock.y > rover.y, kNorth, kSouth));
    return select(claim == kNoClaim || rock.x > rover.x, kEast,
                  select(rock.x < rover.x, kWest, in_column));
  }

  Field field_;
  Rover rover_;
  int rover_actions_ = kFirstCheck + static_cast<int>(field_.rocks.size());
  // Lanes cannot divide integers. This is exact for up to 64 × 64 actions.
  int reciprocal_ = ((1 << 20) / rover_actions_) + 1;
};

}  // namespace fogbench::rocksample
