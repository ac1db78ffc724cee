// Stops a program or a plug-in with a message, before any other code of ours runs, if the CPU lacks
// an instruction set that the build was allowed to use. x86-64 only.

#ifdef __x86_64__

#include <unistd.h>

#include <cstdio>

namespace {

// The compiler defines a macro as 1 for each set that it may use; an undefined one spells itself.
#define FOGBENCH_SPELL(text) #text
#define FOGBENCH_NEED(macro, name)                                                     \
  if (sizeof(FOGBENCH_SPELL(macro)) == sizeof("1") && !__builtin_cpu_supports(name)) { \
    std::fputs(lacking ? ", " name : "fogbench: this CPU lacks " name, stderr);        \
    lacking = true;                                                                    \
  }

// Compiled for the oldest x86-64, and first among the static initialisers.
[[gnu::constructor(101), gnu::target("arch=x86-64")]] void check_cpu() {
  __builtin_cpu_init();
  bool lacking = false;
  FOGBENCH_NEED(__SSSE3__, "ssse3")
  FOGBENCH_NEED(__SSE4_1__, "sse4.1")
  FOGBENCH_NEED(__SSE4_2__, "sse4.2")
  FOGBENCH_NEED(__SSE4A__, "sse4a")
  FOGBENCH_NEED(__POPCNT__, "popcnt")
  FOGBENCH_NEED(__AVX__, "avx")
  FOGBENCH_NEED(__AVX2__, "avx2")
  FOGBENCH_NEED(__FMA__, "fma")
  FOGBENCH_NEED(__BMI__, "bmi")
  FOGBENCH_NEED(__BMI2__, "bmi2")
  FOGBENCH_NEED(__GFNI__, "gfni")
  FOGBENCH_NEED(__AVX512F__, "avx512f")
  FOGBENCH_NEED(__AVX512VL__, "avx512vl")
  FOGBENCH_NEED(__AVX512BW__, "avx512bw")
  FOGBENCH_NEED(__AVX512DQ__, "avx512dq")
  FOGBENCH_NEED(__AVX512CD__, "avx512cd")
  FOGBENCH_NEED(__AVX512IFMA__, "avx512ifma")
  FOGBENCH_NEED(__AVX512VBMI__, "avx512vbmi")
  FOGBENCH_NEED(__AVX512VBMI2__, "avx512vbmi2")
  FOGBENCH_NEED(__AVX512VNNI__, "avx512vnni")
  FOGBENCH_NEED(__AVX512BITALG__, "avx512bitalg")
  FOGBENCH_NEED(__AVX512VPOPCNTDQ__, "avx512vpopcntdq")
  FOGBENCH_NEED(__AVX512FP16__, "avx512fp16")
  if (!lacking) return;
  std::fputs(
      ", which this build needs.\nBuild again on this machine, or for any machine with "
      "FOGBENCH_ARCH=portable scripts/build\n",
      stderr);
  _exit(1);
}

}  // namespace

#endif
