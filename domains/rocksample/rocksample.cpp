// RockSample's options and published variants.

#include <numbers>

#include "fogbench/domains/rocksample/relations.hpp"
#include "fogbench/domains/rocksample/rules.hpp"
#include "fogbench/domains/rules_model.hpp"

namespace fogbench::rocksample {
namespace {

constexpr int kMostRocks = Rules<2>::kMostRocks;

Field field_of_variant(const std::string& variant, int size) {
  const bool julia = variant.starts_with("rs-j");
  return {.size = size,
          .rocks = {},
          .start = {0, julia ? 0 : size / 2},
          .sensor_decay = variant == "rs-j21" ? 0.1F : std::numbers::ln2_v<float> / 20,
          .blunder_reward = julia ? 0.0F : -100.0F,
          .blunder_ends = variant == "rs-a",
          .sampling_removes = variant == "rs-s"};
}

// Asmar and Kochenderfer's two instances keep RockSample.jl's rules, and let an agent blunder.
// rs-ak20 is their RockSample(7,8,20,0), and rs-ak10 their RockSample(8,4,10,-1).
void follow_asmar(bool paid_checks, Field& field, LayoutRules& layouts) {
  field.blunder_reward = 0;
  field.all_legal = true;
  field.horizon = 50;
  if (!paid_checks) {
    field.extra_rows = field.size == 7 ? 1 : 0;
    layouts.extent.y = field.rows();
    return;
  }
  field.sensor_decay = std::numbers::ln2_v<float> / 10;
  field.check_reward = -1;
  if (field.size != 8) return;
  field.start = {2, 3};
  layouts.usual_count = 4;
  layouts.standard = [](int rocks) { return rocks == 4 ? "0:0/1:6/5:1/6:7" : ""; };
}

Field field_of(Options& options, Stream episode) {
  const auto variant = options.get<std::string>("variant");
  if (variant == "rs-ak10") options.prefer("size", 8);
  Field field = field_of_variant(variant, static_cast<int>(options.get<std::int64_t>("size")));
  LayoutRules layouts = rock_layouts(field.size, kMostRocks);
  layouts.usually_standard = !variant.starts_with("rs-j");
  if (variant.starts_with("rs-ak")) follow_asmar(variant == "rs-ak10", field, layouts);
  field.place_rocks(layouts, options, episode);
  return field;
}

std::shared_ptr<const Model> make_rocksample(Options& options, Stream episode) {
  const Field field = field_of(options, episode);
  if (std::ssize(field.rocks) <= Rules<1>::kMostRocks) {
    return make_model(Rules<1>(field), make_relations<1>(field));
  }
  return make_model(Rules<2>(field), make_relations<2>(field));
}

std::vector<OptionSpec> option_specs() {
  return {integer_option("size", 7, 1, 1000, "Cells along each side; 8 in rs-ak10"),
          integer_option("rocks", Auto(), 0, kMostRocks,
                         "Rocks; auto is 8 at size 7, 4 in rs-ak10, and otherwise the size"),
          choice_option("variant", "rs-d",
                        {"rs-d", "rs-s", "rs-a", "rs-j21", "rs-j", "rs-ak20", "rs-ak10"},
                        "Whose rules: DESPOT's, Silver's, APPL's, RockSample.jl's before and "
                        "since 2022, or Asmar and Kochenderfer's with free or paid checks"),
          layout_option(), layout_seed_option()};
}

const Registered<DomainEntry> kRockSample({
    .about = {.name = "rocksample",
              .summary = "Sense rocks from afar, sample the good ones, and leave",
              .options = option_specs(),
              .examples = {"size=11,rocks=11", "size=15,rocks=15", "size=5,rocks=3,variant=rs-j21",
                           "size=70,rocks=40,variant=rs-s", "variant=rs-ak20", "variant=rs-ak10"}},
    .make = make_rocksample,
});

}  // namespace

Field one_rover_field(std::string_view options, Stream episode) {
  Options parsed("rocksample", option_specs(), options);
  return field_of(parsed, episode);
}

}  // namespace fogbench::rocksample
