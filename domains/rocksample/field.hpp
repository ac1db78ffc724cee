#pragma once

// Where the rocks lie and what the rover's mistakes cost: all that varies between instances.

#include <string_view>
#include <vector>

#include "fogbench/domains/grid.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench::rocksample {

using Layout = std::vector<Point<>>;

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
};

// The layout that the literature uses for this size, or an empty one if there is none.
Layout standard_layout(int size, int rocks);

// Distinct cells, each layout equally likely.
Layout random_layout(int size, int rocks, Stream stream);

// Reads "x:y/x:y/...". Throws a UsageError for a cell that is malformed, off the grid or repeated.
Layout parse_layout(std::string_view text, int size);

}  // namespace fogbench::rocksample
