#pragma once

// Multi-agent RockSample (Cai, Luo, Hsu and Lee, 2018): two rovers under one planner, each under
// RockSample's rules. With m actions a rover, a joint action is a0 + m × a1; a joint observation is
// o0 + 3 × o1.

#include "fogbench/domains/mars/routes.hpp"
#include "fogbench/domains/rules_policy.hpp"

namespace fogbench::rocksample {

// Whose code the rules follow. VOPP's resolves checks after both rovers' samples, and its returns
// count the first reward as already discounted, so here every reward is multiplied by the discount.
enum class MarsVariant : std::uint8_t { kHypDespot, kVopp };

inline Pair<Point<>> mars_starts(int size) { return {{{0, (size / 2) + 1}, {0, (size / 2) - 1}}}; }

template <std::size_t Words>
class MarsRules {
  using Rover = Rules<Words>;
  template <class L>
  using Rocks = Bits<L, Words>;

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
    Int<L> strain;  // Under VOPP's rules: the cells beyond 2 over which the last checks reached.
  };

  template <class L>
  using History = typename Rover::template History<L>;

  using East = typename Rover::East;
  // Each rover goes to the nearest rock that may be good, checks it there, and samples it if it is.
  struct Tour {
    static constexpr std::string_view kName = "tour";
  };
  // The same, but they work from west to east, and each keeps to its own side.
  struct Comb {
    static constexpr std::string_view kName = "comb";
  };
  // One rover does as Comb would. The other moves, samples, or checks one of its next two rocks.
  // These few actions are those worth a search.
  struct Detour {
    static constexpr std::string_view kName = "detour";
  };
  // VOPP's leaf heuristic: for each rover, its nearest good rock or else the exit.
  struct NextRock {
    static constexpr std::string_view kName = "vopp";
    static constexpr auto kSide = BoundInfo::Side::kGuess;
  };
  // The sum of what each rover could earn alone, if it knew which rocks are good.
  struct Solo {
    static constexpr std::string_view kName = "solo";
    static constexpr auto kSide = BoundInfo::Side::kUpper;
  };
  using Policies = std::tuple<Preferred, East, Tour, Comb, Detour>;
  using Bounds = std::tuple<East, Solo, NextRock>;

  MarsRules(const Field& field, MarsVariant variant)
      : field_(field), rover_(field), as_vopp_(variant == MarsVariant::kVopp) {}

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
    facts.rewards =
        RewardRange{2 * scale_ * facts.rewards->lowest, 2 * scale_ * facts.rewards->highest};
    facts.rollout = Comb::kName;
    facts.scenario = {.upper = "trivial", .scenarios = 1000, .lambda = 0.03};
    // One step's gain on the script is all that a search of so many actions can measure.
    const std::string one_step = "actions=detour,depth=1";
    facts.solver_options = {
        {"despot", one_step}, {"adaops", one_step}, {"vopp", "leaf=vopp,iterations=4"}};
    return facts;
  }

  template <class L>
  State<L> initial(Draws<L>& draw) const {
    const auto [first, second] = mars_starts(field_.size);
    return {{{{first.x, first.y}, {second.x, second.y}}}, rover_.initial(draw).good, 0, 0};
  }

  template <class L>
  Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) const {
    const Pair<Int<L>> actions = split(action, state.visible);
    state.checked_good = select(state.good.contains(actions[0]), 1, 0);
    const Outcome<L> first = step_rover(state.visible[0], state.good, actions[0], draw);
    const Outcome<L> second = step_rover(state.visible[1], state.good, actions[1], draw);
    Int<L> reading = first.observation;
    if (as_vopp_) {
      // The sensor is as likely to lie about a bad rock, so a rock just sampled reads the other
      // way.
      const Mask<L> taken = state.checked_good != 0 && !state.good.contains(actions[0]);
      reading = select(taken, kSeesGood + kSeesBad - reading, reading);
      state.checked_good = select(taken, 0, state.checked_good);
      state.strain = strain(state.visible[0], actions[0]) + strain(state.visible[1], actions[1]);
    }
    return {reading + second.observation * 3, (first.reward + second.reward) * scale_,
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

  // Calls add(first rover's actions, second's) for products whose union is the policy's set.
  template <class Policy, class L, class Add>
  void choices(Policy policy, const Rovers<L>& rovers, const History<L>& history, Add add) const {
    if constexpr (std::is_same_v<Policy, Detour>) {
      const Pair<Int<L>> usual = script(Comb(), rovers, history);
      const Pair<Rocks<L>> others = detours(rovers, history);
      add(Rocks<L>::only(usual[0]), others[1]);
      add(others[0], Rocks<L>::only(usual[1]));
    } else if constexpr (kScripted<Policy>) {
      const Pair<Int<L>> actions = script(policy, rovers, history);
      add(Rocks<L>::only(actions[0]), Rocks<L>::only(actions[1]));
    } else {
      add(own_choices(policy, rovers[0], history), own_choices(policy, rovers[1], history));
    }
  }

  template <class Policy, class L>
  Int<L> act(Policy policy, const Rovers<L>& rovers, const History<L>& history,
             Draws<L>& draw) const {
    const auto pick = [&](const Rocks<L>& set) { return set.nth(draw.choice(set.size())); };
    Pair<Int<L>> actions;
    if constexpr (std::is_same_v<Policy, Detour>) {
      const Pair<Int<L>> usual = script(Comb(), rovers, history);
      const Mask<L> first = draw.bernoulli(0.5F);
      const Pair<Rocks<L>> others = detours(rovers, history);
      const Int<L> other = pick(select(first, others[0], others[1]));
      actions = {select(first, other, usual[0]), select(first, usual[1], other)};
    } else if constexpr (kScripted<Policy>) {
      actions = script(policy, rovers, history);
    } else {
      actions = {pick(own_choices(policy, rovers[0], history)),
                 pick(own_choices(policy, rovers[1], history))};
    }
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
  Real<L> value(NextRock, const State<L>& state) const {
    const auto claims = nearest_.cheapest_two(state.visible, state.good);
    const auto prize = [&](const Int<L>& claim) {
      const Real<L> steps = to_real(max(claim >> 6, 1));
      return select(claim == kNoClaim, 0.0F, half_to_the(steps * halvings_) * kRockPrize);
    };
    const Mask<L> share_a_rock = claims[0][0] == claims[1][0] && claims[0][0] < 64;
    const Real<L> rocks =
        select(share_a_rock, kRockPrize, prize(claims[0][0]) + prize(claims[1][0]));
    return select(state.good.any(), rocks * scale_, value(East(), state)) -
           to_real(state.strain) * scale_;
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
  static constexpr float kRockPrize = 12;
  template <class Policy>
  static constexpr bool kScripted = std::is_same_v<Policy, Tour> || std::is_same_v<Policy, Comb>;

  template <class L>
  Pair<Int<L>> script(Tour, const Rovers<L>& rovers, const History<L>& history) const {
    return nearest_.follow(rover_, rovers, history);
  }
  template <class L>
  Pair<Int<L>> script(Comb, const Rovers<L>& rovers, const History<L>& history) const {
    return combing_.follow(rover_, rovers, history);
  }

  // A rover that has left is given only east.
  template <class Policy, class L>
  Rocks<L> own_choices(Policy, const Point<L>& rover, const History<L>& history) const {
    return select(has_left(rover), Rocks<L>::lowest(1U << kEast),
                  policy_set<L, Policy>(rover_, rover, history, rover_actions_));
  }

  template <class L>
  Pair<Rocks<L>> detours(const Rovers<L>& rovers, const History<L>& history) const {
    const auto claims = combing_.next_two(rovers, history);
    const auto of = [&](int rover) {
      // With no claim, this names the action north, which is there already.
      const Rocks<L> checks =
          Rocks<L>::only(claims[rover][0] & 63) | Rocks<L>::only(claims[rover][1] & 63);
      return (Rocks<L>::below(kFirstCheck) | checks) & own_choices(Legal(), rovers[rover], history);
    };
    return {of(0), of(1)};
  }

  template <class L>
  Int<L> strain(const Point<L>& rover, const Int<L>& action) const {
    const Int<L> reach = manhattan(rover, rover_.template checked_by<L>(action));
    return select(action >= kFirstCheck, max(reach - 2, 0), 0);
  }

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
    return sum * scale_;
  }

  Field field_;
  Rover rover_;
  Routes<Words> nearest_ = Routes<Words>::nearest_first(field_);
  Routes<Words> combing_ = Routes<Words>::combing(field_);
  bool as_vopp_;
  float scale_ = as_vopp_ ? static_cast<float>(field_.discount) : 1;
  float halvings_ = static_cast<float>(-std::log2(field_.discount));  // In a step.
  int rover_actions_ = kFirstCheck + static_cast<int>(field_.rocks.size());
  // Lanes cannot divide integers. This is exact for up to 64 × 64 actions.
  int reciprocal_ = ((1 << 20) / rover_actions_) + 1;
};

}  // namespace fogbench::rocksample
