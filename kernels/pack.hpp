#pragma once

// Packs: SIMD values with the operators of the built-in types. This file and lanes.hpp are the
// only ones that a domain's arithmetic passes through on its way to Highway.

// A pack is an ordinary struct, which rules out vectors with no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// Inlines all that a function calls, so that its packs stay in registers. Sanitizers would take
// minutes to instrument each such function.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FOGBENCH_FLATTEN
#else
#define FOGBENCH_FLATTEN [[gnu::flatten]]
#endif

// Whether lanes that a mask leaves out are safe to load and store. Highway doubts this of AVX2, but
// compilers rely on it there, and a loop in its place makes each function several times larger.
#define FOGBENCH_MASKED_MEMORY \
  (!HWY_MEM_OPS_MIGHT_FAULT || (HWY_TARGET == HWY_AVX2 && !HWY_IS_ASAN))

namespace fogbench {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using HwyTag = hn::ScalableTag<T>;

inline constexpr std::size_t kRegisterLanes = hn::MaxLanes(HwyTag<float>());

// Builds a pack or a mask register by register: result.parts[i] = operation(inputs.parts[i]...).
template <class Result, class Operation, class... Inputs>
Result by_register(Operation operation, const Inputs&... inputs) {
  Result result;
#pragma GCC unroll 4
  for (std::size_t part = 0; part < Result::kRegisters; ++part) {
    result.parts[part] = operation(inputs.parts[part]...);
  }
  return result;
}

// One truth value per lane. Both sides of && and || are always evaluated.
template <std::size_t Registers>
struct PackMask {
  static constexpr std::size_t kRegisters = Registers;
  std::array<hn::Mask<HwyTag<std::int32_t>>, Registers> parts;

  PackMask() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a truth value stands for every lane.
  PackMask(bool value) {
    const HwyTag<std::int32_t> tag;
    parts.fill(hn::MaskFromVec(hn::Set(tag, value ? -1 : 0)));
  }

  friend PackMask operator&&(const PackMask& a, const PackMask& b) {
    return by_register<PackMask>([](auto x, auto y) { return hn::And(x, y); }, a, b);
  }
  friend PackMask operator||(const PackMask& a, const PackMask& b) {
    return by_register<PackMask>([](auto x, auto y) { return hn::Or(x, y); }, a, b);
  }
  friend PackMask operator!=(const PackMask& a, const PackMask& b) {
    return by_register<PackMask>([](auto x, auto y) { return hn::Xor(x, y); }, a, b);
  }
  friend PackMask operator==(const PackMask& a, const PackMask& b) { return !(a != b); }
  friend PackMask operator!(const PackMask& a) {
    return by_register<PackMask>([](auto x) { return hn::Not(x); }, a);
  }
};

// Lanes of T (int32_t, uint32_t or float) in one or more registers. Several registers give a long
// chain of dependent operations independent work to overlap with.
template <class T, std::size_t Registers>
struct Pack {
  static constexpr std::size_t kRegisters = Registers;
  using Element = T;
  using Mask = PackMask<Registers>;
  std::array<hn::Vec<HwyTag<T>>, Registers> parts;

  Pack() = default;
  template <class Number>
    requires(std::is_integral_v<Number> || std::is_enum_v<Number> ||
             (std::is_floating_point_v<Number> && std::is_floating_point_v<T>))
  // NOLINTNEXTLINE(google-explicit-constructor): a number stands for every lane.
  Pack(Number value)
      : Pack(by_register<Pack>([&] { return hn::Set(HwyTag<T>(), static_cast<T>(value)); })) {}

#define FOGBENCH_PACK_OPERATOR(symbol, expression)                             \
  friend Pack operator symbol(const Pack& a, const Pack& b) {                  \
    return by_register<Pack>([](auto x, auto y) { return expression; }, a, b); \
  }                                                                            \
  Pack& operator symbol## = (const Pack& other) { return *this = *this symbol other; }

  FOGBENCH_PACK_OPERATOR(+, hn::Add(x, y))
  FOGBENCH_PACK_OPERATOR(-, hn::Sub(x, y))
  FOGBENCH_PACK_OPERATOR(*, hn::Mul(x, y))
  FOGBENCH_PACK_OPERATOR(/, hn::Div(x, y))  // Floats only.
  FOGBENCH_PACK_OPERATOR(&, hn::And(x, y))
  FOGBENCH_PACK_OPERATOR(|, hn::Or(x, y))
  FOGBENCH_PACK_OPERATOR(^, hn::Xor(x, y))
  FOGBENCH_PACK_OPERATOR(<<, hn::Shl(x, y))  // By 0 to 31, as for the built-in types.
  FOGBENCH_PACK_OPERATOR(>>, hn::Shr(x, y))
#undef FOGBENCH_PACK_OPERATOR

  friend Pack operator<<(const Pack& a, int bits) {
    return by_register<Pack>([bits](auto x) { return hn::ShiftLeftSame(x, bits); }, a);
  }
  friend Pack operator>>(const Pack& a, int bits) {
    return by_register<Pack>([bits](auto x) { return hn::ShiftRightSame(x, bits); }, a);
  }
  friend Pack operator-(const Pack& a) {
    return by_register<Pack>([](auto x) { return hn::Neg(x); }, a);
  }
  friend Pack operator~(const Pack& a) {
    return by_register<Pack>([](auto x) { return hn::Not(x); }, a);
  }

  friend Mask operator==(const Pack& a, const Pack& b) {
    return by_register<Mask>([](auto x, auto y) { return as_mask(hn::Eq(x, y)); }, a, b);
  }
  friend Mask operator!=(const Pack& a, const Pack& b) {
    return by_register<Mask>([](auto x, auto y) { return as_mask(hn::Ne(x, y)); }, a, b);
  }
  friend Mask operator<(const Pack& a, const Pack& b) {
    return by_register<Mask>([](auto x, auto y) { return as_mask(hn::Lt(x, y)); }, a, b);
  }
  friend Mask operator>(const Pack& a, const Pack& b) { return b < a; }
  friend Mask operator<=(const Pack& a, const Pack& b) {
    if constexpr (std::is_floating_point_v<T>) {
      return by_register<Mask>([](auto x, auto y) { return as_mask(hn::Le(x, y)); }, a, b);
    } else {
      return !(b < a);
    }
  }
  friend Mask operator>=(const Pack& a, const Pack& b) { return b <= a; }

  // Reads `count` values, at least one. Lanes past them repeat the first, so they hold a valid
  // value too.
  static Pack load(const T* from, std::size_t count = Registers * kRegisterLanes) {
    Pack result;
#pragma GCC unroll 4
    for (std::size_t part = 0; part < Registers; ++part) {
      const std::size_t first = part * kRegisterLanes;
      if (count >= first + kRegisterLanes) [[likely]] {
        result.parts[part] = hn::LoadU(HwyTag<T>(), from + first);
      } else {
        result.parts[part] = load_some(from, first, count);
      }
    }
    return result;
  }

  void store(T* to, std::size_t count = Registers * kRegisterLanes) const {
#pragma GCC unroll 4
    for (std::size_t part = 0; part < Registers; ++part) {
      const std::size_t first = part * kRegisterLanes;
      if (count >= first + kRegisterLanes) [[likely]] {
        hn::StoreU(parts[part], HwyTag<T>(), to + first);
      } else if (count > first) {
        store_some(parts[part], to + first, count - first);
      }
    }
  }

 private:
  static auto as_mask(hn::Mask<HwyTag<T>> mask) {
    return hn::RebindMask(HwyTag<std::int32_t>(), mask);
  }

  static hn::Vec<HwyTag<T>> load_some(const T* from, std::size_t first, std::size_t count) {
    const HwyTag<T> tag;
    if (count <= first) return hn::Set(tag, from[0]);
#if !FOGBENCH_MASKED_MEMORY
    std::array<T, kRegisterLanes> values;
    for (std::size_t lane = 0; lane < kRegisterLanes; ++lane) {
      values[lane] = from[first + lane < count ? first + lane : 0];
    }
    return hn::LoadU(tag, values.data());
#else
    const auto wanted = hn::FirstN(tag, count - first);
    return hn::IfThenElse(wanted, hn::MaskedLoad(wanted, tag, from + first), hn::Set(tag, from[0]));
#endif
  }

  static void store_some(hn::Vec<HwyTag<T>> values, T* to, std::size_t count) {
    const HwyTag<T> tag;
#if !FOGBENCH_MASKED_MEMORY
    std::array<T, kRegisterLanes> all;
    hn::StoreU(values, tag, all.data());
    std::copy_n(all.data(), count, to);
#else
    hn::BlendedStore(values, hn::FirstN(tag, count), tag, to);
#endif
  }
};

}  // namespace fogbench
