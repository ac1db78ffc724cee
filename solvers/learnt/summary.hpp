#pragma once

// A belief as a fixed number of reals, for a network to read. A Model's state is bare cells, so
// what each column holds is inferred, once, from the values that it takes:
//   real numbers                   their mean and deviation, standardised
//   a short range of integers      their mean, and the share of each
//   anything else, as sets of bits the share of each bit that ever varies

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fogbench/solvers/learnt/probe.hpp"

namespace fogbench::learnt {

class Summary {
 public:
  explicit Summary(const CellSample& sample);

  // For a file, and back. Nothing if the numbers are not those of a summary of so many columns.
  [[nodiscard]] std::vector<float> numbers() const;
  static std::optional<Summary> from(std::span<const float> numbers, std::size_t columns);
  // Refuses the file unless its summary is one, and its weights cover a first layer of this width.
  static Summary from(const WeightsFile& file, std::size_t columns, std::size_t width);

  [[nodiscard]] std::size_t size() const { return size_; }

  // Appends size() numbers, for these equally weighted particles.
  void append(ConstColumns states, std::size_t particles, std::vector<float>& out) const;

 private:
  enum class Kind : std::uint8_t { kReal, kRange, kBit };
  struct Part {
    Kind kind = Kind::kReal;
    std::size_t column = 0;
    float origin = 0;  // The typical real, the lowest integer, or the bit's number.
    float extent = 1;  // The reals' typical deviation, or how many integers.
  };

  Summary() = default;
  void add(const Part& part);
  void add_column(std::size_t column, const Row& cells, std::size_t initial);

  std::vector<Part> parts_;
  std::size_t size_ = 0;
};

}  // namespace fogbench::learnt
