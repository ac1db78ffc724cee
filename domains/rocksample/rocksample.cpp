// RockSample's options and published variants.

#include <fmt/format.h>

#include <numbers>

#include "fogbench/domains/rocksample/rules.hpp"
#include "fogbench/domains/rules_model.hpp"
#include "fogbench/kernels/error.hpp"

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

void place_rocks(Field& field, Options& options, Stream episode) {
  const bool seeded = !options.is_auto("layout_seed");
  if (seeded && options.resolve<std::string>("layout", "random") != "random") {
    throw UsageError("rocksample: layout_seed goes with layout=random only");
  }
  const std::string written = options.is_auto("layout") ? "" : options.get<std::string>("layout");
  if (!options.is_auto("layout") && written != "standard" && written != "random") {
    field.rocks = parse_layout(written, field.size);
    const std::int64_t listed = std::ssize(field.rocks);
    if (listed > kMostRocks || options.resolve("rocks", listed) != listed) {
      throw UsageError(fmt::format(
          "rocksample: the layout lists {} rocks, which must equal `rocks` and be at most {}",
          listed, kMostRocks));
    }
    return;
  }

  const std::int64_t usual = field.size == 7 ? 8 : std::min(field.size, kMostRocks);
  const auto rocks = static_cast<int>(options.resolve("rocks", usual));
  field.rocks = standard_layout(field.size, rocks);
  const bool has_standard =
      !field.rocks.empty() && !options.get<std::string>("variant").starts_with("rs-j");
  if (options.resolve<std::string>("layout", has_standard ? "standard" : "random") == "random") {
    field.varies_by_episode = !seeded;
    field.rocks = random_layout(
        field.size, rocks, seeded ? Stream(options.get<std::int64_t>("layout_seed")) : episode);
  } else if (field.rocks.empty()) {
    throw UsageError(fmt::format(
        "rocksample: ({},{}) has no standard layout; only (7,8), (11,11) and (15,15) have one",
        field.size, rocks));
  }
}

std::shared_ptr<const Model> make(Options& options, Stream episode) {
  Field field = field_of_variant(options.get<std::string>("variant"),
                                 static_cast<int>(options.get<std::int64_t>("size")));
  place_rocks(field, options, episode);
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
                          text_option("layout", Auto(),
                                      "standard, random, or cells such as 2:0/0:1; auto is "
                                      "standard where the size and the variant have one"),
                          integer_option("layout_seed", Auto(), 0, 1'000'000'000,
                                         "Fixes a random layout; auto draws one for each episode")},
              .examples = {"size=11,rocks=11", "size=15,rocks=15", "size=5,rocks=3,variant=rs-j21",
                           "size=70,rocks=40,variant=rs-s"}},
    .make = make,
});

}  // namespace
}  // namespace fogbench::rocksample
