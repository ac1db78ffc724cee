#pragma once

// Resampling within one block: from whole-number weights to ancestors, without a branch on data.
// Every array here has room for a whole number of vectors, and for one vector more.

#include <cstddef>
#include <cstdint>
#include <span>

#include "fogbench/kernels/columns.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {

// Lays particles end to end on a line: one starts at origin + scale × (the weight before it).
struct Line {
  double origin = 0;
  double scale = 1;
};

// The whole part of each particle's start.
void whole_starts(std::span<const float> weights, Line line, std::int32_t* starts);
void whole_starts(std::span<const std::int32_t> weights, Line line, std::int32_t* starts);

// With one random point in each unit of the line, the number of points before a position...
std::int32_t stratified_start(double position, Stream stream);
// ...and before each particle.
void stratified_starts(std::span<const float> weights, Line line, Stream stream,
                       std::int32_t* starts);

// For offspring `first` to `first + count - 1`, the last particle that starts at or before each.
// Overwrites `starts`.
void ancestors_from_starts(std::span<std::int32_t> starts, std::size_t first, std::size_t count,
                           Cell* ancestors);

// `count` independent draws by weight, keyed from `first`. `sum` is that of the weights, and the
// last weight is not 0.
void independent_ancestors(std::span<const float> weights, double sum, Stream stream,
                           std::size_t first, std::size_t count, Cell* ancestors);

struct Split {
  double copies = 0;
  double residue = 0;
};

// Splits each weight × scale into whole `copies`, and a residue that replaces the weight.
// Returns their sums.
Split split_weights(std::span<float> weights, double scale, std::int32_t* copies);

}  // namespace fogbench
