// RockSample as facts about rocks, and a running estimate of which are good.

#include "fogbench/domains/rocksample/relations.hpp"

#include "fogbench/domains/rocksample/rules.hpp"

namespace fogbench::rocksample {
namespace {

enum : std::uint8_t { kGood, kSampled, kDistance, kDeltaX, kDeltaY, kShareSampled, kExitDistance };
enum : std::uint8_t { kCheck = kFirstCheck, kToward, kDig };

Vocabulary vocabulary_of(const Field& field) {
  const Arguments rock = {0};
  const std::vector<int> deltas = {-4, -2, -1, 0, 1, 2, 3, 5};
  return {.task = "rocksample",
          .kinds = {{"rock", field.rocks.size()}},
          .predicates = {{.name = "good", .arguments = rock, .hidden = true},
                         {"sampled", rock},
                         {"dist", rock, {1, 2, 3, 4, 5, 7, 9}},
                         {"delta_x", rock, deltas},
                         {"delta_y", rock, deltas},
                         {"num_sampled", {}, {25, 50, 75}},
                         {"exit_dist", {}, {2, 4, 8}}},
          .verbs = {{"north", {}, kNorth},
                    {"east", {}, kEast},
                    {"south", {}, kSouth},
                    {"west", {}, kWest},
                    {"sample", {}, kSample},
                    {"check", rock, kFirstCheck},
                    {.name = "toward", .arguments = rock, .distance = kDistance},
                    {.name = "dig", .arguments = rock}}};
}

// The rocks whose coordinate X × x + Y × y is at least a given value.
template <std::size_t Words, int X, int Y>
class Axis {
 public:
  explicit Axis(const Field& field)
      : lowest_(std::min(Y, 0) * (field.rows() - 1)),
        span_((X * (field.size - 1)) + (Y * Y * (field.rows() - 1)) + 1),
        table_(BitsTable<Words>::of(span_ + 1, [&](int index) {
          auto rocks = Bits<Scalar, Words>::none();
          for (int rock = 0; rock < std::ssize(field.rocks); ++rock) {
            rocks = rocks | Bits<Scalar, Words>::only(kFirstCheck + rock)
                                .where(place(field.rocks[rock]) >= index);
          }
          return rocks;
        })) {}

  template <class L>
  Bits<L, Words> beyond(const Point<L>& rover, int gap) const {
    return table_.template at<L>(min(max(place(rover) + gap, 0), span_));
  }

 private:
  template <class L>
  Int<L> place(const Point<L>& point) const {
    if constexpr (X == 0 || Y == 0) return X == 0 ? point.y : point.x;
    return (Y > 0 ? point.x + point.y : point.x - point.y) - lowest_;
  }

  int lowest_;
  int span_;
  BitsTable<Words> table_;
};

// Each rock's log-odds of being good, in eighths from -8 to 8, updated by Bayes's rule. They are
// bit-sliced as Readings are, so that a few logical operations compare them all with a threshold.
template <std::size_t Words>
class RockHunches final : public Hunches {
  using L = Vector;
  using Rocks = Bits<L, Words>;
  static constexpr int kPlanes = 7;
  static constexpr int kEven = 64;
  static constexpr int kSure = 127;
  template <class Lanes>
  using Odds = std::array<Bits<Lanes, Words>, kPlanes>;

 public:
  explicit RockHunches(const Field& field) : field_(field) {}

  [[nodiscard]] std::size_t subject() const override { return kCheck; }
  [[nodiscard]] std::size_t width() const override { return kPlanes * Words; }

  void start(ConstColumns particles, std::size_t count, std::span<Cell> hunch) const override {
    Odds<Scalar> odds{};
    for (int check = kFirstCheck; check < kFirstCheck + rock_count_; ++check) {
      const Cell* const goods = particles.column(kRecordWidth<Point<>, Scalar> + (check / 32));
      Cell good = 0;
      for (std::size_t lane = 0; lane < count; ++lane) good += (goods[lane] >> (check % 32)) & 1U;
      set(odds, Bits<Scalar, Words>::only(check), odds_of(good / static_cast<double>(count)));
    }
    store_record<Scalar>(odds, single(hunch), 0, 1);
  }

  FOGBENCH_FLATTEN void update(Columns hunches, ConstColumns visible, ConstColumns actions,
                               ConstColumns observations, std::size_t count) const override {
    for_each_pack<L>(count, [&](std::size_t first, std::size_t size) {
      const auto action = load_record<Int<L>, L>(actions, first, size);
      if (!any(action >= kSample)) return;
      auto odds = load_record<Odds<L>, L>(hunches, first, size);
      const auto rover = load_record<Point<L>, L>(visible, first, size);
      const Rocks checked = Rocks::only(action).where(action >= kFirstCheck);
      Int<L> old = 0;
      for (int plane = 0; plane < kPlanes; ++plane) {
        old |= select((odds[plane] & checked).any(), 1 << plane, 0);
      }
      const Real<L> dx = rock_x_[action] - to_real(rover.x);
      const Real<L> dy = rock_y_[action] - to_real(rover.y);
      const Int<L> weight = evidence_[to_int((sqrt((dx * dx) + (dy * dy)) * 2.0F) + 0.5F)];
      const Mask<L> good = load_record<Int<L>, L>(observations, first, size) == kSeesGood;
      const Rocks dug =
          any(action == kSample) ? under(rover).where(action == kSample) : Rocks::none();
      set(odds, checked | dug,
          select(action == kSample, 0, min(max(old + select(good, weight, -weight), 0), kSure)));
      store_record<L>(odds, hunches, first, size);
    });
  }

  FOGBENCH_FLATTEN void at_least(std::size_t predicate, int threshold, const Known& known,
                                 ConstColumns hunches, Columns sets,
                                 std::size_t count) const override {
    const auto fill = [&](auto from, auto rocks) {
      for_each_vector(count, [=](std::size_t first, std::size_t size) {
        store_record<L>(rocks(from(first, size)), sets, first, size);
      });
    };
    const auto rover = [=](std::size_t first, std::size_t size) {
      return load_record<Point<L>, L>(known.visible, first, size);
    };
    const auto sampled = [=](std::size_t first, std::size_t size) {
      return load_record<typename Rules<Words>::template History<L>, L>(known.histories, first,
                                                                        size)
          .sampled;
    };
    const auto all_if = [](const Mask<L>& holds) { return (~Rocks::none()).where(holds); };
    switch (predicate) {
      case kGood:
        return fill(
            [=](auto first, auto size) { return load_record<Odds<L>, L>(hunches, first, size); },
            [least = percent_odds_[threshold]](const Odds<L>& odds) {
              Rocks rocks = ~Rocks::none();
              for (int plane = 0; plane < kPlanes; ++plane) {
                rocks = ((least >> plane) & 1) != 0 ? rocks & odds[plane] : rocks | odds[plane];
              }
              return rocks;
            });
      case kSampled:
        return fill(sampled, [](const Rocks& rocks) { return rocks; });
      case kDistance:
        if (threshold == 1) return fill(rover, [this](const Point<L>& at) { return ~under(at); });
        // Within a Manhattan distance is within it along both diagonals.
        return fill(rover, [=, this](const Point<L>& at) {
          return rising_.beyond(at, threshold) | ~rising_.beyond(at, 1 - threshold) |
                 falling_.beyond(at, threshold) | ~falling_.beyond(at, 1 - threshold);
        });
      case kDeltaX:
        return fill(rover, [=, this](const Point<L>& at) { return x_.beyond(at, threshold); });
      case kDeltaY:
        return fill(rover, [=, this](const Point<L>& at) { return y_.beyond(at, threshold); });
      case kShareSampled:
        return fill(sampled, [=, this](const Rocks& rocks) {
          return all_if(rocks.size() * 100 >= threshold * std::max(rock_count_, 1));
        });
      default:
        return fill(rover, [=, this](const Point<L>& at) {
          return all_if(at.x <= field_.size - threshold);
        });
    }
  }

  [[nodiscard]] bool has_nearest() const override { return true; }

  // The least of 64 × a rock's distance + its action. A rock outside the set has the top bit too.
  FOGBENCH_FLATTEN void keep_nearest(ConstColumns visible, Columns sets,
                                     std::size_t count) const override {
    using Wide = Simd<2>;
    for_each_pack<Wide>(count, [&](std::size_t first, std::size_t size) {
      const auto rover = load_record<Point<Wide>, Wide>(visible, first, size);
      const Point<Wide> scaled{rover.x << 6, rover.y << 6};
      const auto others = ~load_record<Bits<Wide, Words>, Wide>(sets, first, size);
      Word<Wide> least = ~0U;
      for (int word = 0; word < static_cast<int>(Words); ++word) {
        const int end = std::min(32 * (word + 1), kFirstCheck + rock_count_);
        for (int check = std::max<int>(32 * word, kFirstCheck); check < end; ++check) {
          const auto [x, y] = field_.rocks[check - kFirstCheck];
          const Word<Wide> outside = (others.words[word] << (31 - (check % 32))) & (1U << 31);
          least =
              min(least, as_word(manhattan(scaled, Point<Wide>{x << 6, y << 6}) + check) | outside);
        }
      }
      store_record<Wide>(Bits<Wide, Words>::only(as_int(least) & 63).where(as_int(least) >= 0),
                         sets, first, size);
    });
  }

 private:
  static int odds_of(double chance) {
    return static_cast<int>(
        std::clamp(std::round(kEven + (8 * std::log(chance / (1 - chance)))), 0.0, 1.0 * kSure));
  }

  [[nodiscard]] Rocks under(const Point<L>& rover) const {
    return x_.beyond(rover, 0) & ~x_.beyond(rover, 1) & y_.beyond(rover, 0) & ~y_.beyond(rover, 1);
  }

  template <class Lanes>
  static void set(Odds<Lanes>& odds, const Bits<Lanes, Words>& rocks,
                  const std::type_identity_t<Int<Lanes>>& value) {
    for (int plane = 0; plane < kPlanes; ++plane) {
      odds[plane] = (odds[plane] & ~rocks) | rocks.where((value & (1 << plane)) != 0);
    }
  }

  [[nodiscard]] Table<float> by_check(std::int32_t Point<>::* coordinate) const {
    return Table<float>::of(kFirstCheck + rock_count_, [&](int action) {
      return action < kFirstCheck ? 0 : field_.rocks[action - kFirstCheck].*coordinate;
    });
  }

  Field field_;
  int rock_count_ = static_cast<int>(field_.rocks.size());
  Axis<Words, 1, 0> x_{field_};
  Axis<Words, 0, 1> y_{field_};
  Axis<Words, 1, 1> rising_{field_};
  Axis<Words, 1, -1> falling_{field_};
  Table<float> rock_x_ = by_check(&Point<>::x);
  Table<float> rock_y_ = by_check(&Point<>::y);
  // What a reading adds, by twice its distance. One from the rock's own cell settles the matter.
  Table<std::int32_t> evidence_ = Table<std::int32_t>::of(3 * field_.rows(), [&](int twice) {
    return twice == 0 ? kSure
                      : odds_of((1 + std::exp(-field_.sensor_decay * twice / 2.0)) / 2) - kEven;
  });
  Table<std::int32_t> percent_odds_ =
      Table<std::int32_t>::of(101, [](int percent) { return odds_of(percent / 100.0); });
};

template <std::size_t Words>
class RockRelations final : public Relations {
  template <class L>
  using State = typename Rules<Words>::template State<L>;
  template <class L>
  using History = typename Rules<Words>::template History<L>;

 public:
  explicit RockRelations(Field field) : field_(std::move(field)) {}

  [[nodiscard]] const Vocabulary& vocabulary() const override { return vocabulary_; }

  void facts(std::size_t predicate, ConstColumns states, ConstColumns histories, Columns values,
             std::size_t count) const override {
    const auto fill = [&](auto value) { by_rock(states, histories, values, count, value); };
    const auto rocks = std::max<int>(std::ssize(field_.rocks), 1);
    switch (predicate) {
      case kGood:
        return fill([](const auto& rock) { return select(rock.good, 1, 0); });
      case kSampled:
        return fill([](const auto& rock) { return select(rock.sampled, 1, 0); });
      case kDistance:
        return fill([](const auto& rock) { return abs(rock.delta.x) + abs(rock.delta.y); });
      case kDeltaX:
        return fill([](const auto& rock) { return rock.delta.x; });
      case kDeltaY:
        return fill([](const auto& rock) { return rock.delta.y; });
      default:
        for (std::size_t lane = 0; lane < count; ++lane) {
          values.at(0, lane) =
              predicate == kExitDistance
                  ? field_.size - load_record<Point<>, Scalar>(states, lane, 1).x
                  : 100 * load_record<History<Scalar>, Scalar>(histories, lane, 1).sampled.size() /
                        rocks;
        }
    }
  }

  void aims(std::size_t verb, ConstColumns states, ConstColumns histories, Columns sets,
            std::size_t count) const override {
    by_rock(states, histories, sets, count, [verb](const auto& rock) {
      const auto& [x, y] = rock.delta;
      const auto actions = verb == kDig ? bit_if(x == 0 && y == 0, kSample)
                                        : bit_if(y > 0, kNorth) | bit_if(x > 0, kEast) |
                                              bit_if(y < 0, kSouth) | bit_if(x < 0, kWest);
      return select(rock.sampled, 0U, actions);
    });
  }

  [[nodiscard]] const Hunches* hunches() const override {
    return &hunches_.get([&] { return RockHunches<Words>(field_); });
  }

 private:
  template <class L>
  struct Rock {
    Point<L> delta;
    Mask<L> good;
    Mask<L> sampled;
  };

  template <class Value>
  FOGBENCH_FLATTEN void by_rock(ConstColumns states, ConstColumns histories, Columns out,
                                std::size_t count, Value value) const {
    const auto fill = [&]<class L>(L, std::size_t first, std::size_t size) {
      const auto state = load_record<State<L>, L>(states, first, size);
      const auto sampled = load_record<History<L>, L>(histories, first, size).sampled;
      for (std::size_t rock = 0; rock < field_.rocks.size(); ++rock) {
        const auto check = static_cast<int>(kFirstCheck + rock);
        const auto [x, y] = field_.rocks[rock];
        const Rock<L> seen{{x - state.visible.x, y - state.visible.y},
                           state.good.contains(check),
                           sampled.contains(check)};
        store(as_word(value(seen)), out.column(rock) + first, size);
      }
    };
    if (count == 1) return fill(Scalar(), 0, 1);
    for_each_pack<Vector>(count, [&](auto first, auto size) { fill(Vector(), first, size); });
  }

  Field field_;
  Vocabulary vocabulary_ = vocabulary_of(field_);
  Lazy<RockHunches<Words>> hunches_;
};

}  // namespace

template <std::size_t Words>
std::shared_ptr<const Relations> make_relations(const Field& field) {
  return std::make_shared<RockRelations<Words>>(field);
}
template std::shared_ptr<const Relations> make_relations<1>(const Field& field);
template std::shared_ptr<const Relations> make_relations<2>(const Field& field);

}  // namespace fogbench::rocksample
