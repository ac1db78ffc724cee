#pragma once

// Where the rocks lie and what the rover's mistakes cost: all that varies between instances.

#include "fogbench/domains/layout.hpp"

namespace fogbench::rocksample {

struct Field {
  int size = 0;
  Layout rocks;
  Point<> start = {};
  double discount = 0.95;
  // The sensor is truthful with probability (1 + e^(-distance × sensor_decay)) / 2.
  float sensor_decay = 0;
  float blunder_reward = -100;  // For leaving the grid other than eastward, or sampling no rock.
  bool blunder_ends = false;
  bool sampling_removes = false;  // A sampled rock is gone, so that sampling again is a blunder.
  bool varies_by_episode = false;
  int extra_rows = 0;  // To the north of the square.
  float check_reward = 0;
  bool all_legal = false;  // Otherwise blunders are not, nor is checking a rock already sampled.
  int horizon = 90;

  [[nodiscard]] int rows() const { return size + extra_rows; }
  void place_rocks(const LayoutRules& rules, Options& options, Stream episode);
};

// With the layouts that the literature uses for (7,8), (11,11) and (15,15).
LayoutRules rock_layouts(int size, int most_rocks);

// The field of the `rocksample` domain with these options, such as "variant=rs-ak10".
Field one_rover_field(std::string_view options, Stream episode = Stream(0));

}  // namespace fogbench::rocksample
