// Two-rover RockSample as a model: its sets of joint actions, and its options.

#include <numbers>

#include "fogbench/domains/mars/rules.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::rocksample {
namespace {

// A set of joint actions takes up to 128 words, too many to pass through registers, so this writes
// the product of the rovers' own sets straight to the columns.
template <std::size_t Words>
class MarsModel final : public RulesModel<MarsRules<Words>> {
  using Base = RulesModel<MarsRules<Words>>;

 public:
  MarsModel(const Field& field, MarsVariant variant) : Base(MarsRules<Words>(field, variant)) {}

  void action_sets(PolicyId policy, const Known& known, Columns sets,
                   std::size_t count) const override {
    for (std::size_t word = 0; word < sets.width; ++word) std::fill_n(sets.column(word), count, 0);
    Base::template with_named<PoliciesOf<MarsRules<Words>>>(policy, [&](auto named) {
      Base::in_lanes(count, [=, this]<class L>(L, std::size_t first, std::size_t size) {
        this->rules().choices(named, Base::template read<VisibleOf, L>(known.visible, first, size),
                              Base::template read<HistoryOf, L>(known.histories, first, size),
                              [&](const Bits<L, Words>& firsts, const Bits<L, Words>& seconds) {
                                this->add_product(firsts, seconds, sets.from(first), size);
                              });
      });
    });
  }

 private:
  template <class L>
  [[gnu::noinline]] FOGBENCH_FLATTEN void add_product(const Bits<L, Words>& firsts,
                                                      const Bits<L, Words>& seconds, Columns sets,
                                                      std::size_t count) const {
    const auto add = [&](std::size_t word, const Word<L>& bits) {
      if (word >= sets.width) return;
      store(load<L>(sets.column(word), count) | bits, sets.column(word), count);
    };
    const int actions = this->rules().rover_actions();
    for (int second = 0; second < actions; ++second) {
      const Mask<L> chosen = seconds.contains(second);
      if (!any(chosen)) continue;
      const int start = second * actions;
      for (std::size_t word = 0; word < Words; ++word) {
        const Word<L> bits = select(chosen, firsts.words[word], 0U);
        add((start / 32) + word, bits << (start % 32));
        add((start / 32) + word + 1, (bits >> 1) >> (31 - (start % 32)));
      }
    }
  }
};

std::shared_ptr<const Model> make_mars(Options& options, Stream episode) {
  Field field{.size = static_cast<int>(options.get<std::int64_t>("size")),
              .rocks = {},
              .discount = 0.983,
              .sensor_decay = std::numbers::ln2_v<float> / 20};
  LayoutRules layouts = rock_layouts(field.size, Rules<2>::kMostRocks);
  const bool as_vopp = options.get<std::string>("variant") == "vopp";
  layouts.usually_standard = field.size <= 11 && !as_vopp;
  if (as_vopp) {
    layouts.kept_clear.assign_range(mars_starts(field.size));
    ++field.horizon;  // Its cap of 90 lets 91 steps run.
  }
  field.place_rocks(layouts, options, episode);
  const MarsVariant variant = as_vopp ? MarsVariant::kVopp : MarsVariant::kHypDespot;
  if (std::ssize(field.rocks) <= Rules<1>::kMostRocks) {
    return std::make_shared<MarsModel<1>>(field, variant);
  }
  return std::make_shared<MarsModel<2>>(field, variant);
}

const Registered<DomainEntry> kMars({
    .about = {.name = "mars",
              .version = 2,
              .summary = "RockSample with two rovers under one planner",
              .options = {integer_option("size", 11, 3, 1000, "Cells along each side"),
                          integer_option("rocks", Auto(), 0, Rules<2>::kMostRocks,
                                         "Rocks; auto is 8 at size 7, and otherwise the size"),
                          choice_option(
                              "variant", "hyp-despot", {"hyp-despot", "vopp"},
                              "The rules and scoring of the HyP-DESPOT code, or of VOPP's"),
                          layout_option(), layout_seed_option()},
              .examples = {"size=4,rocks=2", "size=8,rocks=30,variant=vopp"}},
    .make = make_mars,
});

}  // namespace
}  // namespace fogbench::rocksample
