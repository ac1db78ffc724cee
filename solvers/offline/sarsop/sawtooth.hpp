#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/solvers/offline/sarsop/alpha_set.hpp"

namespace fogbench::sarsop {

// What is known of one belief's upper bound.
struct UpperBound {
  double value = 0;
  Serial seen = 0;
};

// The upper bound of one group (Hauskrecht, 2000). The optimal value is convex, so a belief that
// holds a share r of a point with a known bound lies below the plane through the corners by at
// least r times as much as that point does.
class Sawtooth {
 public:
  // An upper bound for each state.
  explicit Sawtooth(std::vector<double> corners) : corners_(std::move(corners)) {}

  // Returns the new point's serial.
  Serial add(SparseView belief, double value);
  void remove(Serial serial);
  // Frees the room of removed points.
  void compact();
  // Removes every point, and takes new corners.
  void restart(std::span<const double> corners);

  // Brings `bound` up to date. Beliefs here need not sum to 1. Many threads may call it at once.
  // Returns the point that lowered it, or 0.
  Serial lower(SparseView belief, UpperBound& bound) const;

  [[nodiscard]] const std::vector<double>& corners() const { return corners_; }

  [[nodiscard]] std::size_t bytes() const;

 private:
  static constexpr std::size_t kHeadLength = 4;

  // A point takes at most belief[state] * reach off the plane.
  struct Limit {
    int state = 0;
    float reach = 0;
  };

  // Enough to dismiss most points without a branch or a second cache line.
  struct Head {
    std::uint64_t support = 0;  // A bit for each 64th of the states that the point touches.
    std::array<Limit, kHeadLength> tightest;
  };

  struct Point {
    Serial serial = 0;
    std::vector<Limit> limits;  // Tightest first; empty once removed.
  };

  [[nodiscard]] std::uint64_t support_of(SparseView belief) const;

  std::vector<double> corners_;
  std::vector<Head> heads_;
  std::vector<Point> points_;
  Serial newest_ = 0;
  std::size_t limit_count_ = 0;
};

}  // namespace fogbench::sarsop
