// RockSample's options and published variants.

#include <numbers>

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

std::shared_ptr<const Model> make(Options& options, Stream episode) {
  Field field = field_of_variant(options.get<std::string>("variant"),
                                 static_cast<int>(options.get<std::int64_t>("size")));
  LayoutRules layouts = rock_layouts(field.size, kMostRocks);
  layouts.usually_standard = !options.get<std::string>("variant").starts_with("rs-j");
  field.place_rocks(layouts, options, episode);
  if (std::ssize(field.rocks) <= Rules<1>::kMostRocks) return make_model(Rules<1>(field));
  return make_model(Rules<2>(field));
}

const Registered<DomainEntry> kRockSample({
    .about = {.name = "rocksample",
              .summary = "Sense rocks from afar, sample the good ones, and leave",
              .options = {integer_option("size", 7, 1, 1000, "Cells along each side"),
                          integer_option("rocks", Auto(), 0, kMostRocks,
                                         "Rocks; auto is 8 at size 7, and otherwise the size"),
                          choice_option("variant", "rs-d",
                                        {"rs-d", "rs-s", "rs-a", "rs-j21", "rs-j"},
                                        "Whose rules: DESPOT's, Silver's, APPL's, or "
                                        "RockSample.jl's before and since 2022"),
                          layout_option(), layout_seed_option()},
              .examples = {"size=11,rocks=11", "size=15,rocks=15", "size=5,rocks=3,variant=rs-j21",
                           "size=70,rocks=40,variant=rs-s"}},
    .make = make,
});

}  // namespace
}  // namespace fogbench::rocksample
