#pragma once

#include <array>

#include "fogbench/kernels/bits.hpp"

namespace fogbench::rocksample {

// What the sensor has said of each rock. The counters are bit-sliced: plane p holds bit p of every
// rock's counter, so a few logical operations update or test all rocks at once.
template <class L, std::size_t Words>
struct Readings {
  using Rocks = Bits<L, Words>;

  std::array<Rocks, 4> lead;   // Good less bad readings, in two's complement, held to -8...7.
  std::array<Rocks, 3> count;  // Readings, held to 7.

  // Notes a reading of each rock in `rock`.
  void add(const Rocks& rock, const Mask<L>& good) {
    const Rocks down = rock.where(!good);
    // Counting up carries through ones, and counting down borrows through zeros.
    const Rocks at_limit =
        (lead[0] ^ down) & (lead[1] ^ down) & (lead[2] ^ down) & ~(lead[3] ^ down);
    ripple(lead, rock & ~at_limit, down);
    ripple(count, rock & ~(count[0] & count[1] & count[2]), Rocks::none());
  }

  [[nodiscard]] Rocks seem_bad() const { return lead[3]; }
  [[nodiscard]] Rocks seem_good() const { return (lead[0] | lead[1] | lead[2]) & ~lead[3]; }

  // Fewer than five readings, and a lead of -1, 0 or 1.
  [[nodiscard]] Rocks undecided() const {
    const Rocks minus_one = lead[0] & lead[1] & lead[2] & lead[3];
    const Rocks zero_or_one = ~(lead[1] | lead[2] | lead[3]);
    return (minus_one | zero_or_one) & ~(count[2] & (count[0] | count[1]));
  }

 private:
  template <std::size_t Planes>
  static void ripple(std::array<Rocks, Planes>& planes, Rocks carry, const Rocks& down) {
#pragma GCC unroll 4
    for (Rocks& plane : planes) {
      const Rocks next = carry & (plane ^ down);
      plane = plane ^ carry;
      carry = next;
    }
  }
};

}  // namespace fogbench::rocksample
