#include "fogbench/kernels/simd_target.hpp"

#include "fogbench/kernels/lanes.hpp"

// Highway falls back to a narrower target without a word when a flag is missing.
#if defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
static_assert(fogbench::kRegisterLanes == 16, "Highway did not choose AVX-512");
#elif defined(__AVX2__) && defined(__FMA__)
static_assert(fogbench::kRegisterLanes == 8, "Highway did not choose AVX2");
#endif

namespace fogbench {

const char* simd_target() {
  return kRegisterLanes == 16 ? "AVX-512" : hwy::TargetName(HWY_STATIC_TARGET);
}

int simd_lanes() { return kRegisterLanes; }

}  // namespace fogbench
