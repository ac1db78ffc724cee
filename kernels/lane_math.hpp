#pragma once

// Real functions for lane rules. On one value they are the standard library's.

#include <cmath>
#include <limits>
#include <numbers>

#include "fogbench/kernels/lanes.hpp"

// Highway's own header must come first.
#include <hwy/contrib/math/math-inl.h>

namespace fogbench {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

using std::cos;
using std::exp;
using std::floor;
using std::log;
using std::sin;
using std::sqrt;

template <std::size_t R>
Pack<float, R> sqrt(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Sqrt(x); }, a);
}

template <std::size_t R>
Pack<float, R> floor(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Floor(x); }, a);
}

// Accurate for |a| up to 39,000.
template <std::size_t R>
Pack<float, R> sin(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Sin(HwyTag<float>(), x); }, a);
}
template <std::size_t R>
Pack<float, R> cos(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Cos(HwyTag<float>(), x); }, a);
}

// exp for a finite a of at most 88, with none of the checks below.
inline float exp_in_range(float a) { return std::exp(a); }
template <std::size_t R>
Pack<float, R> exp_in_range(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Exp(HwyTag<float>(), x); }, a);
}

// log for a finite a above 0, with none of the checks below.
inline float log_in_range(float a) { return std::log(a); }
template <std::size_t R>
Pack<float, R> log_in_range(const Pack<float, R>& a) {
  return by_register<Pack<float, R>>([](auto x) { return hn::Log(HwyTag<float>(), x); }, a);
}

// Outside their ranges Highway's Exp and Log return finite nonsense, so the edges are set here.
template <std::size_t R>
Pack<float, R> exp(const Pack<float, R>& a) {
  constexpr float kOverflow = 88.72283F;
  return select(a <= kOverflow, exp_in_range(a), a + kInfinity);
}
template <std::size_t R>
Pack<float, R> log(const Pack<float, R>& a) {
  const auto edge = select(a == 0, -kInfinity, select(a > 0, a, std::nanf("")));
  return select(a > 0 && a < kInfinity, log_in_range(a), edge);
}

// The polynomial with these coefficients, the highest power first.
template <class T, std::size_t N>
T polynomial(const T& x, const std::array<float, N>& coefficients) {
  T sum = coefficients[0];
#pragma GCC unroll 16
  for (std::size_t power = 1; power < N; ++power) sum = sum * x + coefficients[power];
  return sum;
}

// 2^-a, for a of 0 or more, to 3 parts in 10^7 and in half the time of exp. It is 1 at 0 exactly.
template <class T>
T half_to_the(const T& a) {
  constexpr std::array kPowerOfTwo = {0.001867145F, 0.009017000F, 0.055799935F,
                                      0.240164444F, 0.693151312F, 1.0F};
  const T power = max(-a, -120.0F);
  const T whole = floor(power);
  return reinterpret<float>(as_int(polynomial<T>(power - whole, kPowerOfTwo)) +
                            (to_int(whole) << 23));
}

// The standard normal value with probability (1 + centred) / 2 below it, for |centred| < 1.
// The coefficients are from Giles, "Approximating the erfinv function" (2010).
template <class T>
T normal_quantile(const T& centred) {
  constexpr std::array kCentre = {2.81022636e-08F,  3.43273939e-07F, -3.5233877e-06F,
                                  -4.39150654e-06F, 0.00021858087F,  -0.00125372503F,
                                  -0.00417768164F,  0.246640727F,    1.50140941F};
  constexpr std::array kTail = {-0.000200214257F, 0.000100950558F, 0.00134934322F,
                                -0.00367342844F,  0.00573950773F,  -0.0076224613F,
                                0.00943887047F,   1.00167406F,     2.83297682F};
  const T depth = -log_in_range((1.0F - centred) * (1.0F + centred));
  T ratio = polynomial<T>(depth - 2.5F, kCentre);
  const auto in_tail = depth >= 5.0F;
  if (any(in_tail)) [[unlikely]] {
    ratio = select(in_tail, polynomial<T>(sqrt(depth) - 3.0F, kTail), ratio);
  }
  return ratio * centred * std::numbers::sqrt2_v<float>;
}

// ln of the normal density at `error` from the mean. `deviation` is a number or a pack.
template <class T, class Deviation>
T normal_log_density(const T& error, const Deviation& deviation) {
  constexpr float kLogRootTwoPi = 0.91893853F;
  const T scaled = error * (1.0F / deviation);
  return scaled * scaled * -0.5F - (log_in_range(deviation) + kLogRootTwoPi);
}

}  // namespace fogbench
