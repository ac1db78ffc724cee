#pragma once

// The few vector operations on doubles that exact sums of weights need.

#include "fogbench/kernels/lanes.hpp"

namespace fogbench {

using Doubles = hn::Vec<HwyTag<double>>;
inline constexpr std::size_t kDoubleLanes = kRegisterLanes / 2;

// kDoubleLanes floats or 32-bit integers.
template <class T>
Doubles load_as_doubles(const T* from) {
  return hn::PromoteTo(HwyTag<double>(), hn::LoadU(hn::Half<HwyTag<T>>(), from));
}

// Integers are rounded toward zero, and must fit.
template <class T>
void store_narrowed(Doubles values, T* to) {
  const hn::Half<HwyTag<T>> tag;
  hn::StoreU(hn::DemoteTo(tag, values), tag, to);
}

inline double sum_of_lanes(Doubles values) {
  return hn::GetLane(hn::SumOfLanes(HwyTag<double>(), values));
}

// A running `combine` along successive vectors, for values that are not negative and an operation
// that 0 leaves unchanged: a prefix sum or a prefix maximum.
template <class T, class Combine>
class Scan {
 public:
  using Vec = hn::Vec<HwyTag<T>>;

  // Each lane combined with all that came before it.
  Vec operator()(Vec values) {
    const hn::RebindToSigned<HwyTag<T>> lanes;
    constexpr int kCount = hn::MaxLanes(HwyTag<T>());
    const auto shuffled = [&](auto indices) {
      return hn::TableLookupLanes(values, hn::IndicesFromVec(HwyTag<T>(), indices));
    };
#pragma GCC unroll 4
    for (int shift = 1; shift < kCount; shift *= 2) {
      const auto source = hn::Iota(lanes, -shift);
      const auto exists = hn::RebindMask(HwyTag<T>(), hn::Gt(source, hn::Set(lanes, -1)));
      const Vec earlier = shuffled(hn::And(source, hn::Set(lanes, kCount - 1)));
      values = Combine()(values, hn::IfThenElseZero(exists, earlier));
    }
    const Vec result = Combine()(values, carry_);
    carry_ = Combine()(carry_, shuffled(hn::Set(lanes, kCount - 1)));
    return result;
  }

 private:
  Vec carry_ = hn::Zero(HwyTag<T>());
};

struct AddVectors {
  auto operator()(auto a, auto b) const { return hn::Add(a, b); }
};
struct MaxOfVectors {
  auto operator()(auto a, auto b) const { return hn::Max(a, b); }
};

}  // namespace fogbench
