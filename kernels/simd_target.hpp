#pragma once

namespace fogbench {

// The instruction set that the lanes were compiled for, such as "AVX-512".
const char* simd_target();

// 32-bit lanes in one of its registers.
int simd_lanes();

}  // namespace fogbench
