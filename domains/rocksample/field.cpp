#include "fogbench/domains/rocksample/field.hpp"

#include <algorithm>

namespace fogbench::rocksample {
namespace {

// (7,8) is from Smith and Simmons (2004). (11,11) is from Silver and Veness's code (2010), and
// (15,15) is what that code draws with glibc and GCC on x86-64.
std::string standard_layout(int size, int rocks) {
  if (size == 7 && rocks == 8) return "2:0/0:1/3:1/6:3/2:4/3:4/5:5/1:6";
  if (size == 11 && rocks == 11) return "0:3/0:7/1:8/2:4/3:3/3:8/4:3/5:8/6:1/9:3/9:9";
  if (size == 15 && rocks == 15) {
    return "1:13/10:12/10:8/12:1/1:9/7:2/4:5/1:8/6:0/1:7/8:11/9:12/5:2/13:2/10:7";
  }
  return {};
}

}  // namespace

LayoutRules rock_layouts(int size, int most_rocks) {
  return {.things = "rocks",
          .extent = {size, size},
          .usual_count = size == 7 ? 8 : std::min(size, most_rocks),
          .most_count = most_rocks,
          .standard = [size](int rocks) { return standard_layout(size, rocks); }};
}

void Field::place_rocks(const LayoutRules& rules, Options& options, Stream episode) {
  ChosenLayout chosen = choose_layout(rules, options, episode);
  rocks = std::move(chosen.cells);
  varies_by_episode = chosen.varies_by_episode;
}

}  // namespace fogbench::rocksample
