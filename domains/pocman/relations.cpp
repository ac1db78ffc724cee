// PocMan as facts about the four ways, the ghosts, the pills and the nearest dot.

#include "fogbench/domains/pocman/relations.hpp"

#include "fogbench/domains/pocman/records.hpp"
#include "fogbench/kernels/records.hpp"

namespace fogbench::pocman {
namespace {

enum : std::uint8_t { kWay, kGhost, kPill, kDot };
enum : std::uint8_t {
  kWall,
  kBehind,
  kSeesGhost,
  kFood,
  kPowered,
  kEdible,
  kBlinking,
  kHostile,
  kGhostDistance,
  kPillDistance,
  kDotDistance
};
enum : std::uint8_t { kMove, kToDot, kToPill, kFromPill, kToGhost, kFromGhost };

constexpr int kCells = cell_at(0, kRows);
constexpr int kGone = 99;  // The distance of what has been eaten.
constexpr int kBlinkingSteps = 3;

// The teacher is cut down from that of Sarjant's relational learner.
Vocabulary make_vocabulary() {
  const std::vector<int> far = {3, 6, 11, 16};
  return {.task = "pocman",
          .kinds = {{"way", kMoveCount}, {"ghost", kGhosts}, {"pill", 4}, {"dot", 1}},
          .predicates = {{"wall", {kWay}},
                         {"behind", {kWay}},
                         {"sees_ghost", {kWay}},
                         {"food", {kWay}, {}, true},
                         {"powered"},
                         {"edible", {kGhost}},
                         {"blinking", {kGhost}},
                         {"hostile", {kGhost}},
                         {"ghost_dist", {kGhost}, far, true},
                         {"pill_dist", {kPill}, far, true},
                         {"dot_dist", {kDot}, far, true}},
          .verbs = {{"move", {kWay}, kNorth},
                    {"to_dot", {kDot}, std::nullopt, true, kDotDistance},
                    {"to_pill", {kPill}, std::nullopt, true, kPillDistance},
                    {"from_pill", {kPill}, std::nullopt, true, kPillDistance},
                    {"to_ghost", {kGhost}, std::nullopt, true, kGhostDistance},
                    {"from_ghost", {kGhost}, std::nullopt, true, kGhostDistance}},
          .teacher =
              "from_ghost(X) :- blinking(X), ghost_dist(X) <= 2.\n"
              "to_ghost(X) :- edible(X), ghost_dist(X) <= 15.\n"
              "from_ghost(X) :- hostile(X), ghost_dist(X) <= 5.\n"
              "to_pill(X) :- pill_dist(X) <= 10, hostile(_), ghost_dist(_) <= 10.\n"
              "to_dot(X).\n"};
}

// The shortest ways through the maze.
class Atlas {
 public:
  struct Route {
    std::uint8_t steps = kGone;
    std::uint8_t first_moves = 0;
  };

  explicit Atlas(const Maze& maze) : routes_(std::size_t{kCells} * kCells), dots_(kCells) {
    const std::vector<Point<>> cells = Maze::food_cells();
    for (int member = 0; member < std::ssize(cells); ++member) {
      food_cells_.push_back(cell_at(cells[member].x, cells[member].y));
      if (maze.pills().contains(member)) pills_.push_back(member);
    }
    for (int from = 0; from < kCells; ++from) {
      if (point_of<Scalar>(from).x >= kColumns) continue;
      search(maze, from);
      for (int member = 0; member < std::ssize(cells); ++member) {
        if (maze.seeds().contains(member)) dots_[from].push_back(static_cast<std::uint8_t>(member));
      }
      std::ranges::stable_sort(dots_[from], {},
                               [&](int member) { return route(from, food_cells_[member]).steps; });
    }
  }

  [[nodiscard]] Route to(std::size_t kind, std::size_t object, const State<Scalar>& state) const {
    const int from = state.visible.cell;
    const auto is_left = [&](int member) {
      return ((state.food.words[member / 32] >> (member % 32)) & 1U) != 0;
    };
    if (kind == kGhost) return route(from, state.ghosts[object].cell());
    if (kind == kPill) {
      return is_left(pills_[object]) ? route(from, food_cells_[pills_[object]]) : Route();
    }
    const auto nearest = std::ranges::find_if(dots_[from], is_left);
    return nearest == dots_[from].end() ? Route() : route(from, food_cells_[*nearest]);
  }

 private:
  [[nodiscard]] Route route(int from, int to) const { return routes_[(from * kCells) + to]; }

  void search(const Maze& maze, int from) {
    Route* const routes = &routes_[std::size_t{kCells} * from];
    routes[from].steps = 0;
    std::vector<int> queue = {from};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const int cell = queue[next];
      for (int move = 0; move < kMoveCount; ++move) {
        if (((maze.open_moves(point_of<Scalar>(cell)) >> move) & 1U) == 0) continue;
        const int onward = maze.after<Scalar>(cell, move);
        if (routes[onward].steps <= routes[cell].steps) continue;
        if (routes[onward].steps == kGone) queue.push_back(onward);
        routes[onward].steps = routes[cell].steps + 1;
        routes[onward].first_moves |= cell == from ? 1U << move : routes[cell].first_moves;
      }
    }
  }

  std::vector<Route> routes_;
  std::vector<int> food_cells_;
  std::vector<int> pills_;
  std::vector<std::vector<std::uint8_t>> dots_;  // By cell, the nearest first.
};

// The facts about the four ways, as sets of moves. A hunch is the cells that may hold food.
class WayHunches final : public Hunches {
 public:
  explicit WayHunches(const Maze& maze) : maze_(&maze) {}

  [[nodiscard]] std::size_t subject() const override { return kMove; }
  [[nodiscard]] std::size_t width() const override { return Food<Scalar>::kWords; }

  void start(ConstColumns particles, std::size_t count, std::span<Cell> hunch) const override {
    auto possible = Food<Scalar>::none();
    for (std::size_t lane = 0; lane < count; ++lane) {
      possible = possible | load_record<State<Scalar>, Scalar>(particles, lane, 1).food;
    }
    store_record<Scalar>(possible, single(hunch), 0, 1);
  }

  FOGBENCH_FLATTEN void update(Columns hunches, ConstColumns visible, ConstColumns /*actions*/,
                               ConstColumns observations, std::size_t count) const override {
    using L = Vector;
    for_each_pack<L>(count, [&](std::size_t first, std::size_t size) {
      const Vantage<L> view =
          maze_->vantage<L>(load_record<Player<L>, L>(visible, first, size).cell);
      const Mask<L> smells = (load_record<Word<L>, L>(observations, first, size) & kSmell) != 0U;
      const Food<L> empty = view.as_food(select(smells, view.underfoot(), view.block));
      store_record<L>(load_record<Food<L>, L>(hunches, first, size) & ~empty, hunches, first, size);
    });
  }

  // A cell that may hold food does so one time in two.
  FOGBENCH_FLATTEN void at_least(std::size_t predicate, int threshold, const Known& known,
                                 ConstColumns hunches, Columns sets,
                                 std::size_t count) const override {
    using L = Vector;
    for_each_pack<L>(count, [&](std::size_t first, std::size_t size) {
      const auto player = load_record<Player<L>, L>(known.visible, first, size);
      Word<L> ways = 0U;
      if (predicate != kFood) {
        ways =
            known_ways(predicate, player, load_record<History<L>, L>(known.histories, first, size));
      } else if (threshold <= 75) {
        const auto possible = load_record<Food<L>, L>(hunches, first, size);
        const Word<L> next = food_ways(0, player, possible);
        const Word<L> second = food_ways(1, player, possible);
        ways = threshold > 50 ? next & second : next | second;
      }
      store(ways, sets.column(0) + first, size);
    });
  }

  template <class L>
  Word<L> known_ways(std::size_t predicate, const Player<L>& player,
                     const History<L>& history) const {
    if (predicate == kWall) return ~maze_->open_moves(point_of<L>(player.cell));
    if (predicate == kBehind) return history.way_back;
    if (predicate == kSeesGhost) return history.ghosts_seen;
    return select(player.power > 1, kEveryMove, 0U);
  }

  // The ways along which the next cell, or with `beyond` the one after it, is among `food`.
  template <class L>
  Word<L> food_ways(int beyond, const Player<L>& player, const Food<L>& food) const {
    const Int<L> members = ahead_[beyond][player.cell];
    Word<L> ways = 0U;
    for (int move = 0; move < kMoveCount; ++move) {
      ways |= bit_if(food.contains((members >> (8 * move)) & 255), move);
    }
    return ways;
  }

 private:
  // A byte for each move: the member of a Food that lies so many steps along it, or else 255.
  [[nodiscard]] Table<std::int32_t> members_ahead(int steps) const {
    const std::vector<Point<>> cells = Maze::food_cells();
    return Table<std::int32_t>::of(kCells, [&](int from) {
      std::uint32_t members = ~0U;
      for (int move = 0; move < kMoveCount && point_of<Scalar>(from).x < kColumns; ++move) {
        int cell = from;
        int step = 0;
        for (; step < steps && ((maze_->open_moves(point_of<Scalar>(cell)) >> move) & 1U) != 0;
             ++step) {
          cell = maze_->after<Scalar>(cell, move);
        }
        const auto found = std::ranges::find(cells, point_of<Scalar>(cell));
        if (step < steps || found == cells.end()) continue;
        members ^= (255U ^ static_cast<std::uint32_t>(found - cells.begin())) << (8 * move);
      }
      return members;
    });
  }

  const Maze* maze_;
  std::array<Table<std::int32_t>, 2> ahead_ = {members_ahead(1), members_ahead(2)};
};

class MazeRelations final : public Relations {
 public:
  [[nodiscard]] const Vocabulary& vocabulary() const override { return vocabulary_; }

  FOGBENCH_FLATTEN void facts(std::size_t predicate, ConstColumns states, ConstColumns histories,
                              Columns values, std::size_t count) const override {
    const Arguments& arguments = vocabulary_.predicates[predicate].arguments;
    const std::size_t tuples = vocabulary_.tuples(arguments);
    const Atlas& routes = atlas();
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto state = load_record<State<Scalar>, Scalar>(states, lane, 1);
      const Cell holding =
          truths(predicate, state, load_record<History<Scalar>, Scalar>(histories, lane, 1));
      for (std::size_t object = 0; object < tuples; ++object) {
        values.at(object, lane) = predicate >= kGhostDistance
                                      ? routes.to(arguments.front(), object, state).steps
                                      : (holding >> object) & 1U;
      }
    }
  }

  FOGBENCH_FLATTEN void aims(std::size_t verb, ConstColumns states, ConstColumns /*histories*/,
                             Columns sets, std::size_t count) const override {
    const std::size_t kind = vocabulary_.verbs[verb].arguments.front();
    const bool flees = verb == kFromPill || verb == kFromGhost;
    const Atlas& routes = atlas();
    for (std::size_t lane = 0; lane < count; ++lane) {
      const auto state = load_record<State<Scalar>, Scalar>(states, lane, 1);
      const Cell open = maze_.open_moves(point_of<Scalar>(state.visible.cell));
      for (std::size_t object = 0; object < vocabulary_.kinds[kind].count; ++object) {
        const Cell nearer = routes.to(kind, object, state).first_moves;
        sets.at(object, lane) = flees && nearer != 0 ? open & ~nearer : nearer;
      }
    }
  }

  [[nodiscard, gnu::noinline]] const WayHunches* hunches() const override {
    return &hunches_.get([&] { return WayHunches(maze_); });
  }

 private:
  [[nodiscard, gnu::noinline]] const Atlas& atlas() const {
    return atlas_.get([&] { return Atlas(maze_); });
  }

  // The objects of which a predicate is true. Power falls by one before the ghosts move.
  [[nodiscard]] Cell truths(std::size_t predicate, const State<Scalar>& state,
                            const History<Scalar>& history) const {
    const int power = state.visible.power - 1;
    if (predicate == kFood) {
      return hunches()->food_ways(0, state.visible, state.food) |
             hunches()->food_ways(1, state.visible, state.food);
    }
    if (predicate <= kPowered) return hunches()->known_ways(predicate, state.visible, history);
    if (predicate == kHostile) return power <= 0 ? ~0U : 0;
    return power > 0 && (predicate == kEdible || power <= kBlinkingSteps) ? ~0U : 0;
  }

  Maze maze_;
  Vocabulary vocabulary_ = make_vocabulary();
  Lazy<Atlas> atlas_;
  Lazy<WayHunches> hunches_;
};

}  // namespace

std::shared_ptr<const Relations> make_relations() { return std::make_shared<MazeRelations>(); }

}  // namespace fogbench::pocman
