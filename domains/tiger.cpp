// Tiger (Kaelbling, Littman and Cassandra, 1998): listen for the tiger, then open the other door.

#include "fogbench/domains/rules_model.hpp"

namespace fogbench {
namespace {

struct Tiger {
  enum : std::int32_t { kListen, kOpenLeft, kOpenRight };
  static constexpr double kHeardTruly = 0.85;

  // Sides, in states and in observations: 0 is left and 1 is right.
  template <class L>
  struct State {
    Int<L> side;
  };

  struct AlwaysListen {
    static constexpr std::string_view kName = "listen";
    static constexpr auto kSide = BoundInfo::Side::kLower;
  };
  using Policies = std::tuple<Preferred>;
  using Bounds = std::tuple<AlwaysListen>;

  static Facts facts() {
    return {.discount = 0.95,
            .action_count = 3,
            .observation_count = 2,
            .rewards = RewardRange{-100, 10},
            .exploration = 30,
            .rollout = "preferred",
            .action_names = {"listen", "open-left", "open-right"},
            .scenario = {.lower = "listen", .upper = "fib"}};
  }

  template <class L>
  static State<L> initial(Draws<L>& draw) {
    return {draw.choice(2)};
  }

  template <class L>
  static Outcome<L> step(State<L>& state, Int<L> action, Draws<L>& draw) {
    const Mask<L> listens = action == kListen;
    const Real<L> reward =
        select(listens, -1.0F, select(action - kOpenLeft == state.side, -100.0F, 10.0F));
    state.side = select(listens, state.side, draw.choice(2));
    const Mask<L> truly = draw.bernoulli(chance_of_truth<L>(action));
    return {select(truly, state.side, 1 - state.side), reward, false};
  }

  template <class L>
  static Real<L> log_likelihood(const State<L>& state, Int<L> action, Int<L> heard) {
    const Real<L> truth = chance_of_truth<L>(action);
    return log(select(heard == state.side, truth, 1.0F - truth));
  }

  template <class L>
  static Int<L> bin(const State<L>& state) {
    return state.side;
  }

  // Opening a door blindly loses 45 a step, which drowns out whatever the tree has learnt.
  template <class L>
  static Bits<L> candidates(Preferred, Nothing<L>, Nothing<L>) {
    return Bits<L>::only(kListen);
  }

  template <class L>
  static Real<L> value(AlwaysListen, const State<L>& /*state*/) {
    return -1 / (1 - 0.95F);
  }

  static std::string picture(const State<Scalar>& state) {
    return state.side == 0 ? "[tiger] [     ]\n" : "[     ] [tiger]\n";
  }

  // After a door is opened, what is heard is a fair coin.
  template <class L>
  static Real<L> chance_of_truth(Int<L> action) {
    return select(action == kListen, kHeardTruly, 0.5);
  }
};

const Registered<DomainEntry> kTiger({
    .about = {.name = "tiger", .summary = "Two doors, one tiger and a noisy ear"},
    .make = [](Options& /*options*/, Stream /*layout*/) { return make_model(Tiger()); },
});

}  // namespace
}  // namespace fogbench
