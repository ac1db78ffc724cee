#pragma once

// The vocabulary of lane rules. Code that is a template over a lane type L, and keeps to these
// names and the usual operators, runs on one value (L = Scalar) or on SIMD vectors alike.
// It cannot branch on a lane's value: it computes both sides and calls select.

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>

#include "fogbench/kernels/pack.hpp"

namespace fogbench {

struct Scalar {
  static constexpr std::size_t kLanes = 1;
  template <class T>
  using Of = T;
  using Mask = bool;
};

template <std::size_t Registers>
struct Simd {
  static constexpr std::size_t kLanes = Registers * kRegisterLanes;
  template <class T>
  using Of = Pack<T, Registers>;
  using Mask = PackMask<Registers>;
};

using Vector = Simd<1>;

// The registers of lanes that a long loop runs side by side. With 16 in the CPU, four would spill.
inline constexpr std::size_t kUsualRegisters = HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3 ? 2 : 4;

template <class L>
using Int = typename L::template Of<std::int32_t>;
template <class L>
using Word = typename L::template Of<std::uint32_t>;
template <class L>
using Real = typename L::template Of<float>;
template <class L>
using Mask = typename L::Mask;

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept AnyPack = requires { typename T::Element; };

namespace detail {

// The element type that a literal stands for.
template <Number T>
using ElementFor = std::conditional_t<
    std::is_floating_point_v<T>, float,
    std::conditional_t<std::is_same_v<T, std::uint32_t>, std::uint32_t, std::int32_t>>;

template <class A, class B, std::size_t Registers>
auto common_pack() {
  if constexpr (AnyPack<A>) {
    return A();
  } else if constexpr (AnyPack<B>) {
    return B();
  } else {
    return Pack<ElementFor<std::common_type_t<A, B>>, Registers>();
  }
}

// The pack that an operation on an A and a B gives, where either may be a plain number.
template <class A, class B, std::size_t Registers = 1>
using CommonPack = decltype(common_pack<A, B, Registers>());

}  // namespace detail

// Choosing -----------------------------------------------------------------------------------

template <Number A, Number B>
auto select(bool condition, A yes, B no) {
  using Result = detail::ElementFor<std::common_type_t<A, B>>;
  return condition ? static_cast<Result>(yes) : static_cast<Result>(no);
}
template <std::size_t R, class A, class B>
  requires((Number<A> || AnyPack<A>) && (Number<B> || AnyPack<B>))
auto select(const PackMask<R>& condition, const A& yes, const B& no) {
  using Result = detail::CommonPack<A, B, R>;
  const auto blend = [](auto mask, auto x, auto y) {
    return hn::IfThenElse(hn::RebindMask(hn::DFromV<decltype(x)>(), mask), x, y);
  };
  return by_register<Result>(blend, condition, Result(yes), Result(no));
}

template <Number A, Number B>
auto min(A a, B b) {
  using Result = detail::ElementFor<std::common_type_t<A, B>>;
  return std::min(static_cast<Result>(a), static_cast<Result>(b));
}
template <Number A, Number B>
auto max(A a, B b) {
  using Result = detail::ElementFor<std::common_type_t<A, B>>;
  return std::max(static_cast<Result>(a), static_cast<Result>(b));
}
template <class T, std::size_t R>
Pack<T, R> min(const Pack<T, R>& a, const std::type_identity_t<Pack<T, R>>& b) {
  return by_register<Pack<T, R>>([](auto x, auto y) { return hn::Min(x, y); }, a, b);
}
template <class T, std::size_t R>
Pack<T, R> max(const Pack<T, R>& a, const std::type_identity_t<Pack<T, R>>& b) {
  return by_register<Pack<T, R>>([](auto x, auto y) { return hn::Max(x, y); }, a, b);
}

using std::abs;
template <class T, std::size_t R>
Pack<T, R> abs(const Pack<T, R>& a) {
  return by_register<Pack<T, R>>([](auto x) { return hn::Abs(x); }, a);
}

// Across lanes -------------------------------------------------------------------------------

inline bool any(bool condition) { return condition; }
template <std::size_t R>
bool any(const PackMask<R>& condition) {
  auto merged = condition.parts[0];
  for (std::size_t part = 1; part < R; ++part) merged = hn::Or(merged, condition.parts[part]);
  return !hn::AllFalse(HwyTag<std::int32_t>(), merged);
}

inline std::size_t count_true(bool condition) { return condition ? 1 : 0; }
template <std::size_t R>
std::size_t count_true(const PackMask<R>& condition) {
  std::size_t count = 0;
  for (const auto& part : condition.parts) count += hn::CountTrue(HwyTag<std::int32_t>(), part);
  return count;
}

template <class T>
T largest_lane(const Pack<T, 1>& values) {
  return hn::GetLane(hn::MaxOfLanes(HwyTag<T>(), values.parts[0]));
}
template <class T>
T sum_of_lanes(const Pack<T, 1>& values) {
  return hn::GetLane(hn::SumOfLanes(HwyTag<T>(), values.parts[0]));
}

// 0, 1, 2, ... across the lanes.
template <class L>
Int<L> lane_index() {
  if constexpr (L::kLanes == 1) {
    return 0;
  } else {
    std::int32_t first = 0;
    return by_register<Int<L>>([&] {
      return hn::Iota(HwyTag<std::int32_t>(), std::exchange(first, first + kRegisterLanes));
    });
  }
}

// Memory -------------------------------------------------------------------------------------

template <class L, class T>
typename L::template Of<T> load(const T* from, std::size_t count = L::kLanes) {
  if constexpr (L::kLanes == 1) {
    return *from;
  } else {
    return L::template Of<T>::load(from, count);
  }
}

template <Number T>
void store(T value, T* to, std::size_t /*count*/ = 1) {
  *to = value;
}
template <class T, std::size_t R>
void store(const Pack<T, R>& values, T* to, std::size_t count = R * kRegisterLanes) {
  values.store(to, count);
}

// base[index] for each lane. Nothing checks the index: see Table for look-ups that do.
template <class T>
T gather(const T* base, std::int32_t index) {
  return base[index];
}
template <class T, std::size_t R>
Pack<T, R> gather(const T* base, const Pack<std::int32_t, R>& index) {
  return by_register<Pack<T, R>>([base](auto i) { return hn::GatherIndex(HwyTag<T>(), base, i); },
                                 index);
}

// Calls body(first, count) over `total` lanes, L::kLanes at a time; the last count may be less.
template <class L, class Body>
void for_each_pack(std::size_t total, Body body) {
  for (std::size_t first = 0; first < total; first += L::kLanes) {
    body(first, std::min(L::kLanes, total - first));
  }
}

// The same, with a copy of the body for whole vectors. For short bodies in the hottest loops.
template <class Body>
FOGBENCH_FLATTEN void for_each_vector(std::size_t total, Body body) {
  std::size_t first = 0;
  for (; first + kRegisterLanes <= total; first += kRegisterLanes) {
    body(first, std::integral_constant<std::size_t, kRegisterLanes>());
  }
  if (first < total) body(first, total - first);
}

// Conversions --------------------------------------------------------------------------------

// The same bits as another 32-bit type.
template <class To, Number From>
To reinterpret(From value) {
  return std::bit_cast<To>(value);
}
template <class To, class From, std::size_t R>
Pack<To, R> reinterpret(const Pack<From, R>& values) {
  return by_register<Pack<To, R>>([](auto x) { return hn::BitCast(HwyTag<To>(), x); }, values);
}
auto as_word(const auto& values) { return reinterpret<std::uint32_t>(values); }
auto as_int(const auto& values) { return reinterpret<std::int32_t>(values); }

inline float to_real(std::int32_t value) { return static_cast<float>(value); }
template <std::size_t R>
Pack<float, R> to_real(const Pack<std::int32_t, R>& values) {
  return by_register<Pack<float, R>>([](auto x) { return hn::ConvertTo(HwyTag<float>(), x); },
                                     values);
}

// Rounds toward zero. The value must fit.
inline std::int32_t to_int(float value) { return static_cast<std::int32_t>(value); }
template <std::size_t R>
Pack<std::int32_t, R> to_int(const Pack<float, R>& values) {
  return by_register<Pack<std::int32_t, R>>(
      [](auto x) { return hn::ConvertTo(HwyTag<std::int32_t>(), x); }, values);
}

// Integers -----------------------------------------------------------------------------------

#if (defined(__AVX512VPOPCNTDQ__) && HWY_TARGET <= HWY_AVX3) || HWY_TARGET >= HWY_EMU128
#define FOGBENCH_COUNTS_BY_TABLE 0
#else
#define FOGBENCH_COUNTS_BY_TABLE 1

// table[byte] for each byte of each lane. Every byte must be below 16.
template <std::size_t R>
Pack<std::uint32_t, R> look_up_bytes(const std::array<std::uint8_t, 16>& table,
                                     const Pack<std::uint32_t, R>& bytes) {
  const auto entries = hn::LoadDup128(HwyTag<std::uint8_t>(), table.data());
  return by_register<Pack<std::uint32_t, R>>(
      [&](auto x) { return hn::TableLookupBytes(entries, x); }, bytes);
}

inline constexpr std::array<std::uint8_t, 16> kNibbleBits = {0, 1, 1, 2, 1, 2, 2, 3,
                                                             1, 2, 2, 3, 2, 3, 3, 4};

// In each byte, the set bits of that byte and of those below it.
template <std::size_t R>
Pack<std::uint32_t, R> running_bits(const Pack<std::uint32_t, R>& words) {
  constexpr std::uint32_t kLow = 0x0f0f0f0f;
  return (look_up_bytes(kNibbleBits, words & kLow) +
          look_up_bytes(kNibbleBits, (words >> 4) & kLow)) *
         0x01010101U;
}
#endif

inline std::int32_t popcount(std::uint32_t word) { return std::popcount(word); }
template <std::size_t R>
Pack<std::int32_t, R> popcount(const Pack<std::uint32_t, R>& words) {
#if FOGBENCH_COUNTS_BY_TABLE
  return as_int(running_bits(words) >> 24);
#else
  const auto count = [](auto x) {
#if HWY_TARGET <= HWY_AVX3
    // Highway 1.0 emulates this on AMD processors that have the instruction.
    return decltype(x){_mm512_popcnt_epi32(x.raw)};
#else
    return hn::PopulationCount(x);
#endif
  };
  return as_int(by_register<Pack<std::uint32_t, R>>(count, words));
#endif
}

// The upper half of the 64-bit product.
inline std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>((std::uint64_t{a} * b) >> 32);
}
template <std::size_t R>
Pack<std::uint32_t, R> multiply_high(const Pack<std::uint32_t, R>& a,
                                     const Pack<std::uint32_t, R>& b) {
  const auto product = [](auto x, auto y) {
    const auto narrow = [](auto wide) { return hn::BitCast(HwyTag<std::uint32_t>(), wide); };
    const auto odd = [&](auto words) {
      return narrow(hn::ShiftRight<32>(hn::BitCast(HwyTag<std::uint64_t>(), words)));
    };
    return hn::OddEven(narrow(hn::MulEven(odd(x), odd(y))), odd(hn::MulEven(x, y)));
  };
  return by_register<Pack<std::uint32_t, R>>(product, a, b);
}

}  // namespace fogbench
