// Blocks World, all in view: move clear blocks until a goal holds. A step costs 1, and the goal
// pays the fewest steps that the start needed, so optimal play earns 0 and each wasted step -1.

#include <fmt/format.h>

#include <numeric>

#include "fogbench/domains/relations.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench {
namespace {

constexpr int kMostBlocks = 20;
constexpr std::uint8_t kFloor = kMostBlocks;
enum : std::uint8_t { kBlockA, kBlockB };
enum class Goal : std::uint8_t { kStack, kUnstack, kOnAB };
const std::vector<std::string> kGoalNames = {"stack", "unstack", "on-ab"};

struct Supports {
  std::array<std::uint8_t, kMostBlocks> below;
  std::int32_t optimum;  // Of the start.
};

// What follows from each block's support. Sets have a bit for each block.
struct Towers {
  Towers(const Supports& supports, int blocks) : clear((1U << blocks) - 1) {
    for (int block = 0; block < blocks; ++block) {
      clear &= ~(1U << supports.below[block]);
      count += supports.below[block] == kFloor ? 1 : 0;
      for (int under = supports.below[block]; under != kFloor; under = supports.below[under]) {
        beneath[block] |= 1U << under;
      }
      tallest = std::max(tallest, height(block));
    }
  }

  [[nodiscard]] int height(int block) const { return std::popcount(beneath[block]) + 1; }
  [[nodiscard]] bool is_clear(int block) const { return ((clear >> block) & 1U) != 0; }

  std::uint32_t clear;
  std::array<std::uint32_t, kMostBlocks> beneath = {};
  int count = 0;
  int tallest = 0;
};

// With n blocks, action n × x + y moves x onto y, and action n × n + x moves x to the floor.
class BlocksWorld {
 public:
  struct State {
    Supports visible;
  };
  using Actions = Bits<Scalar, ((kMostBlocks * (kMostBlocks + 1)) + 31) / 32>;

  BlocksWorld(int blocks, Goal goal) : blocks_(blocks), goal_(goal) {
    // The Lah numbers count the states with each number of towers; this is their ratio.
    double states = 1;
    for (int towers = 1; towers <= blocks; ++towers) {
      states_within_.push_back(states + (towers > 1 ? states_within_.back() : 0));
      states *= (blocks - towers) / (towers * (towers + 1.0));
    }
  }

  [[nodiscard]] Facts facts() const {
    Facts facts{.discount = 1,
                .horizon = 2 * blocks_,
                .action_count = blocks_ * (blocks_ + 1),
                .observation_count = 1,
                .rewards = RewardRange{-1, blocks_ - 1.0}};
    for (int action = 0; action < facts.action_count; ++action) {
      const auto [block, target] = move_of(action);
      facts.action_names.push_back(target == kFloor
                                       ? fmt::format("{}-to-floor", letter(block))
                                       : fmt::format("{}-onto-{}", letter(block), letter(target)));
    }
    return facts;
  }

  // Uniform over the states in which the goal does not hold.
  State initial(Draws<Scalar>& draw) const {
    Supports supports{};
    while (supports.optimum == 0) {
      std::array<std::uint8_t, kMostBlocks> order{};
      for (int place = 0; place < blocks_; ++place) {
        order[place] = static_cast<std::uint8_t>(place);
        std::swap(order[place], order[draw.choice(place + 1)]);
      }
      auto cuts = static_cast<int>(
          std::ranges::upper_bound(states_within_, draw.uniform() * states_within_.back()) -
          states_within_.begin());
      for (int place = 0; place < blocks_; ++place) {
        const bool cut = place > 0 && draw.choice(blocks_ - place) < cuts;
        cuts -= cut ? 1 : 0;
        supports.below[order[place]] = place == 0 || cut ? kFloor : order[place - 1];
      }
      supports.optimum = steps_needed(supports);
    }
    return {supports};
  }

  Outcome<> step(State& state, int action, Draws<Scalar>& /*draw*/) const {
    Supports& supports = state.visible;
    const auto [block, target] = move_of(action);
    if (is_legal(supports, Towers(supports, blocks_), block, target))
      supports.below[block] = target;
    const bool solved = steps_needed(supports) == 0;
    return {0, solved ? static_cast<float>(supports.optimum - 1) : -1, solved};
  }

  static float log_likelihood(const State& /*state*/, int /*action*/, int /*seen*/) { return 0; }

  [[nodiscard]] Actions candidates(Legal, const Supports& supports, Nothing<> /*history*/) const {
    const Towers towers(supports, blocks_);
    auto actions = Actions::none();
    const auto add = [&](int action) { actions.words[action / 32] |= 1U << (action % 32); };
    for (int block = 0; block < blocks_; ++block) {
      if (is_legal(supports, towers, block, kFloor)) add((blocks_ * blocks_) + block);
      for (int target = 0; target < blocks_ && towers.is_clear(block); ++target) {
        if (is_legal(supports, towers, block, target)) add((blocks_ * block) + target);
      }
    }
    return actions;
  }

  // A tower to a line, from the floor up.
  [[nodiscard]] std::string picture(const State& state) const {
    const Towers towers(state.visible, blocks_);
    std::string text;
    for (int top = 0; top < blocks_; ++top) {
      if (!towers.is_clear(top)) continue;
      std::string tower = "\n";
      for (int block = top; block != kFloor; block = state.visible.below[block]) {
        tower.insert(0, {' ', letter(block)});
      }
      text += "|" + tower;
    }
    return text;
  }

 private:
  static char letter(int block) { return static_cast<char>('a' + block); }

  [[nodiscard]] std::pair<int, std::uint8_t> move_of(int action) const {
    if (action >= blocks_ * blocks_) return {action % blocks_, kFloor};
    return {action / blocks_, action % blocks_};
  }

  static bool is_legal(const Supports& supports, const Towers& towers, int block, int target) {
    return towers.is_clear(block) && target != block && target != supports.below[block] &&
           (target == kFloor || towers.is_clear(target));
  }

  [[nodiscard]] int steps_needed(const Supports& supports) const {
    const Towers towers(supports, blocks_);
    if (goal_ == Goal::kStack) return blocks_ - towers.tallest;
    if (goal_ == Goal::kUnstack) return blocks_ - towers.count;
    if (supports.below[kBlockA] == kBlockB) return 0;
    return 1 + static_cast<int>(std::ranges::count_if(towers.beneath, [](std::uint32_t blocks) {
             return (blocks & ((1U << kBlockA) | (1U << kBlockB))) != 0;
           }));
  }

  int blocks_;
  Goal goal_;
  std::vector<double> states_within_;  // Those with at most 1, 2, ... towers.
};

class BlockRelations final : public Relations {
  enum : std::uint8_t { kOn, kAbove, kOnFloor, kClear, kHighest };

 public:
  BlockRelations(int blocks, Goal goal)
      : blocks_(blocks),
        vocabulary_{.task = "blocks-world " + kGoalNames[static_cast<int>(goal)],
                    .kinds = {{"block", static_cast<std::size_t>(blocks)}},
                    .predicates = {{"on", {0, 0}},
                                   {"above", {0, 0}},
                                   {"on_floor", {0}},
                                   {"clear", {0}},
                                   {"highest", {0}}},
                    .verbs = {{"move", {0, 0}, 0}, {"floor", {0}, blocks * blocks}}} {
    vocabulary_.teacher =
        goal == Goal::kStack ? "move(X, Y) :- highest(Y)." : "floor(X) :- highest(X).";
    if (goal != Goal::kOnAB) return;
    vocabulary_.constants = {{"a", 0, kBlockA}, {"b", 0, kBlockB}};
    vocabulary_.subgoals = {{kClear, kBlockA}, {kClear, kBlockB}};
    vocabulary_.teacher = "move(a, b).\nfloor(X) :- above(X, a).\nfloor(X) :- above(X, b).";
  }

  [[nodiscard]] const Vocabulary& vocabulary() const override { return vocabulary_; }

  void facts(std::size_t predicate, ConstColumns states, ConstColumns /*histories*/, Columns values,
             std::size_t count) const override {
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto supports = load_record<Supports, Scalar>(states, lane, 1);
      const Towers towers(supports, blocks_);
      for (int block = 0; block < blocks_; ++block) {
        if (predicate > kAbove) {
          const bool holds = predicate == kClear ? towers.is_clear(block)
                                                 : towers.height(block) ==
                                                       (predicate == kOnFloor ? 1 : towers.tallest);
          values.at(block, lane) = holds ? 1 : 0;
          continue;
        }
        const Cell under = predicate == kOn ? 1U << supports.below[block] : towers.beneath[block];
        for (int other = 0; other < blocks_; ++other) {
          values.at((blocks_ * block) + other, lane) = (under >> other) & 1U;
        }
      }
    }
  }

 private:
  int blocks_;
  Vocabulary vocabulary_;
};

std::shared_ptr<const Model> make_blocks_world(Options& options, Stream /*layout*/) {
  const auto blocks = static_cast<int>(options.get<std::int64_t>("blocks"));
  const auto goal = static_cast<Goal>(
      std::ranges::find(kGoalNames, options.get<std::string>("goal")) - kGoalNames.begin());
  return make_model(BlocksWorld(blocks, goal), std::make_shared<BlockRelations>(blocks, goal));
}

const Registered<DomainEntry> kBlocksWorld({
    .about = {.name = "blocks-world",
              .summary = "Rearrange towers of blocks, all in view, in the fewest moves",
              .options = {integer_option("blocks", 5, 2, kMostBlocks, "Blocks"),
                          choice_option("goal", "stack", kGoalNames,
                                        "One tower, all on the floor, or block a on block b")},
              .examples = {"blocks=10,goal=on-ab"}},
    .make = make_blocks_world,
});

}  // namespace
}  // namespace fogbench
