#include "fogbench/solvers/learnt/summary.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::learnt {
namespace {

constexpr std::int64_t kLongestRange = 256;
constexpr float kLargestInteger = 1 << 24;  // That a float holds exactly.
constexpr std::size_t kNumbersInPart = 4;

struct Moments {
  float mean = 0;
  float deviation = 0;
};

Moments moments_of(RowView cells) {
  // Measured from the first value, a narrow belief far from 0 keeps its deviation.
  const auto first = std::bit_cast<float>(cells.front());
  Real<Vector> sums = 0.0F;
  Real<Vector> squares = 0.0F;
  for_each_pack<Vector>(cells.size(), [&](std::size_t lane, std::size_t count) {
    const Real<Vector> gap =
        select(lane_index<Vector>() < static_cast<int>(count),
               reinterpret<float>(load<Vector>(&cells[lane], count)) - first, 0.0F);
    sums = sums + gap;
    squares = squares + (gap * gap);
  });
  const auto count = static_cast<float>(cells.size());
  const float mean = sum_of_lanes(sums) / count;
  return {first + mean, std::sqrt(std::max((sum_of_lanes(squares) / count) - (mean * mean), 0.0F))};
}

// As floats, small integers are tiny or no number, and sets of bits are of every size.
bool holds_reals(const Row& cells) {
  std::size_t ordinary = 0;
  for (const Cell cell : cells) {
    const float size = std::abs(std::bit_cast<float>(cell));
    if (size != 0 && !(size > 1e-20F && size < 1e12F)) return false;
    ordinary += size > 1e-6F ? 1 : 0;
  }
  return ordinary > 0;
}

void append_range(RowView cells, std::int32_t lowest, std::int32_t extent,
                  std::vector<float>& out) {
  out.resize(out.size() + extent);
  const std::span shares = std::span(out).last(extent);
  const auto place = [&](Cell cell) {
    return std::clamp<std::int64_t>(std::int64_t{static_cast<std::int32_t>(cell)} - lowest, 0,
                                    extent - 1);
  };
  Cell differences = 0;
  for (const Cell cell : cells) differences |= cell ^ cells.front();
  if (differences == 0) cells = cells.first(1);
  for (const Cell cell : cells) ++shares[place(cell)];
  float mean = 0;
  for (std::int32_t value = 0; value < extent; ++value) {
    shares[value] /= static_cast<float>(cells.size());
    mean += shares[value] * static_cast<float>(value);
  }
  out.push_back((4 * mean / static_cast<float>(extent)) - 2);
}

float share_with_bit(RowView cells, int bit) {
  Cell count = 0;
  for (const Cell cell : cells) count += (cell >> bit) & 1U;
  return static_cast<float>(count) / static_cast<float>(cells.size());
}

bool is_whole(float number, float lowest, float highest) {
  return number >= lowest && number <= highest && number == std::floor(number);
}

}  // namespace

Summary::Summary(const CellSample& sample) {
  for (std::size_t column = 0; column < sample.columns.size(); ++column) {
    add_column(column, sample.columns[column], sample.initial);
  }
  if (parts_.empty()) add({.kind = Kind::kBit});  // A network needs an input.
}

void Summary::add_column(std::size_t column, const Row& cells, std::size_t initial) {
  const std::set<std::int32_t> values(cells.begin(), cells.end());
  if (values.size() == 1) return;
  if (holds_reals(cells)) {
    Moments typical = moments_of(RowView(cells).first(initial));
    if (typical.deviation == 0) typical = moments_of(cells);
    add({Kind::kReal, column, typical.mean, std::max(typical.deviation, 1e-6F)});
    return;
  }
  const auto lowest = static_cast<float>(*values.begin());
  const std::int64_t extent = std::int64_t{*values.rbegin()} - *values.begin() + 1;
  if (extent <= std::min(kLongestRange, 2 * std::ssize(values)) &&
      std::abs(lowest) < kLargestInteger) {
    add({Kind::kRange, column, lowest, static_cast<float>(extent)});
    return;
  }
  Cell varying = 0;
  for (const Cell cell : cells) varying |= cell ^ cells.front();
  for (; varying != 0; varying &= varying - 1) {
    add({Kind::kBit, column, static_cast<float>(std::countr_zero(varying))});
  }
}

void Summary::add(const Part& part) {
  parts_.push_back(part);
  size_ +=
      part.kind == Kind::kBit ? 1 : 1 + (part.kind == Kind::kReal ? 1 : std::lround(part.extent));
}

std::vector<float> Summary::numbers() const {
  std::vector<float> all;
  for (const Part& part : parts_) {
    all.insert(all.end(), {static_cast<float>(part.kind), static_cast<float>(part.column),
                           part.origin, part.extent});
  }
  return all;
}

std::optional<Summary> Summary::from(std::span<const float> numbers, std::size_t columns) {
  Summary summary;
  for (; numbers.size() >= kNumbersInPart; numbers = numbers.subspan(kNumbersInPart)) {
    if (!is_whole(numbers[0], 0, static_cast<float>(Kind::kBit)) ||
        !is_whole(numbers[1], 0, static_cast<float>(columns) - 1)) {
      return std::nullopt;
    }
    const Part part{static_cast<Kind>(static_cast<int>(numbers[0])),
                    static_cast<std::size_t>(numbers[1]), numbers[2], numbers[3]};
    const bool fits_range = is_whole(part.origin, -kLargestInteger, kLargestInteger) &&
                            is_whole(part.extent, 1, kLongestRange);
    if (!(part.extent > 0) || (part.kind == Kind::kRange && !fits_range) ||
        (part.kind == Kind::kBit && !is_whole(part.origin, 0, 31))) {
      return std::nullopt;
    }
    summary.add(part);
  }
  if (!numbers.empty() || summary.parts_.empty()) return std::nullopt;
  return summary;
}

Summary Summary::from(const WeightsFile& file, std::size_t columns, std::size_t width) {
  std::optional<Summary> summary = from(file.array("summary"), columns);
  if (!summary || summary->size() * width > file.array("weights").size()) {
    file.refuse("is damaged: it describes no network");
  }
  return *std::move(summary);
}

void Summary::append(ConstColumns states, std::size_t particles, std::vector<float>& out) const {
  for (const Part& part : parts_) {
    const RowView cells(states.column(part.column), particles);
    if (part.kind == Kind::kReal) {
      const Moments moments = moments_of(cells);
      out.push_back((moments.mean - part.origin) / part.extent);
      out.push_back((4 * moments.deviation / part.extent) - 2);
    } else if (part.kind == Kind::kRange) {
      append_range(cells, static_cast<std::int32_t>(part.origin),
                   static_cast<std::int32_t>(part.extent), out);
    } else {
      out.push_back((2 * share_with_bit(cells, static_cast<int>(part.origin))) - 1);
    }
  }
}

}  // namespace fogbench::learnt
